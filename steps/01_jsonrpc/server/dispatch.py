"""From a request to its reply."""

from jsonrpc import METHOD_NOT_FOUND, Json, RpcError, RpcRequest
from methods import METHODS


def dispatch(request: RpcRequest) -> Json:
    # BEGIN SOLUTION
    # Task: If request.method is not in METHODS, raise RpcError(METHOD_NOT_FOUND, a message).
    if request.method not in METHODS:
        raise RpcError(METHOD_NOT_FOUND, f"There is no method {request.method!r}.")
    # END SOLUTION

    # BEGIN SOLUTION
    # Task: Call that method with request.params, and return the reply: jsonrpc, id and result.
    # Starter: return {}
    result = METHODS[request.method](request.params)
    return {"jsonrpc": "2.0", "id": request.id, "result": result}
    # END SOLUTION
