from .grader import grade as grade
from .grades import Grades as Grades
from .handouts import assign as assign
from .handouts import write_worksheets as write_worksheets
from .results import Mark as Mark
from .results import Result as Result
from .roster import Student as Student
from .roster import read_roster as read_roster
