"""`python -m stablek add-gpu` installs the GPU module. Any other arguments go to the stablek command."""

import subprocess
import sys

from ._engine import COMMAND, EngineError, call, find_node

try:
    if sys.argv[1:] != ["add-gpu"]:
        sys.exit(subprocess.call([find_node(), COMMAND, *sys.argv[1:]]))
    call("addGpu")
    print("Installed the GPU module. `python -m stablek doctor` checks it.")
except EngineError as error:
    sys.exit(str(error))
