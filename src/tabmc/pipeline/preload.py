"""What the fork server imports, so that each job starts with it loaded. Import it nowhere else."""

import gc
from importlib import import_module

_SHARED = ("tabmc.jobs.summarise", "matplotlib.figure", "matplotlib.style")

# All of this lives as long as the server, so collecting garbage among it is time lost.
gc.disable()
for module in _SHARED:
    import_module(module)
gc.freeze()
gc.enable()
