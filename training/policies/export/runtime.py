"""The one place that loads ONNX Runtime."""

import os
from typing import Any


def onnx_session(model: bytes, threads: int = 0) -> Any:
    # Its official builds report usage to their makers, unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4  # its errors are raised as well
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
