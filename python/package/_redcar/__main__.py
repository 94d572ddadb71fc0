"""How the command starts its own workers and ranks.

They run this file by its path, because `python -m` would let files in the current folder stand in for modules.
"""

import os
import sys

sys.path[0] = os.path.dirname(sys.path[0])

from _redcar.command import main

main()
