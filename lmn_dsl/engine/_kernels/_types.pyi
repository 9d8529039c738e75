from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Bytes = NDArray[np.uint8]
Int32s = NDArray[np.int32]
Marks = NDArray[np.uint32]  # a row of bits for each tile of subcubes, as cython_ext/vectors/loops/subcubes.h describes
Int64s = NDArray[np.int64]
Reals = NDArray[np.float64]
Checkpoint = Callable[[], None]
NetlistFields = tuple[int, Bytes, Int32s, Int32s, Int64s, Int64s]
