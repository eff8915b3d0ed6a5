from .catalogue import Catalogue as Catalogue
from .catalogue import catalogue as catalogue
from .catalogue import exercise as exercise
from .notes import Feedback as Feedback
from .notes import Solution as Solution
from .problem import Exercise as Exercise
