from .measures import Comparison as Comparison
from .measures import compare_measures as compare_measures
from .searches import SearchComparison as SearchComparison
from .searches import compare_searches as compare_searches
