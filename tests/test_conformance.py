"""Every case on the reference, through the pytest plugin."""

from wireproof import Candidate
from wireproof.program import find_program

built_in = Candidate([find_program(), "adapter"])
