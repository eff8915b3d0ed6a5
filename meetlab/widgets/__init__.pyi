from .base import SceneWidget as SceneWidget
from .base import Score as Score
from .cluster_explorer import ClusterExplorer as ClusterExplorer
from .crossing_explorer import CrossingExplorer as CrossingExplorer
from .fcfind_stepper import FCFindStepper as FCFindStepper
from .meet_explorer import MeetExplorer as MeetExplorer
from .setting import Setting as Setting
from .surprise_explorer import SurpriseExplorer as SurpriseExplorer
