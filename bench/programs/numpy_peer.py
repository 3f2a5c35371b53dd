"""numpy as a peer. Each request is a line of JSON, and each answer a line.

{"load": {name: [dtype, length]}, "setup": code}   is followed by the arrays' bytes
{"time": expression, "calls": n}                   answers in seconds
{"digest": expression}                             answers with a hash of the result as doubles
"""

import hashlib
import json
import sys
import timeit

import numpy as np

requests = sys.stdin.buffer
names = {}
print(np.__version__, flush=True)
for line in iter(requests.readline, b""):
    request = json.loads(line)
    if "load" in request:
        names = {"np": np}
        for name, (dtype, length) in request["load"].items():
            names[name] = np.empty(length, dtype)
            requests.readinto(names[name])
        exec(request["setup"], names)
        answer = "loaded"
    elif "time" in request:
        answer = timeit.timeit(request["time"], number=request["calls"], globals=names)
    else:
        result = np.asarray(eval(request["digest"], names), np.float64)
        answer = hashlib.sha256(result.tobytes()).hexdigest()
    print(answer, flush=True)
