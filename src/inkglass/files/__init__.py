"""Reading inputs and writing outputs, safely and within stated limits."""
