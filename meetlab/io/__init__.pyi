from .atomic import replacing as replacing
from .context_writer import write_context as write_context
from .contexts import read_context as read_context
from .families import read_families as read_families
from .families import read_groups as read_groups
from .graphs import read_label_graph as read_label_graph
from .table_writer import write_table as write_table
from .texts import read_collection as read_collection
