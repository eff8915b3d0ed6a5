from .families import families_from_texts as families_from_texts
from .families import family_from_text as family_from_text
from .sentences import sentences as sentences
from .tokenizers import Tokenizer as Tokenizer
from .tokenizers import checked as checked
from .tokenizers import tokenizer_for as tokenizer_for
