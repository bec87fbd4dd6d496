from .data.bundled import load_table as load_table
from .errors import DataError as DataError
