"""A server without the SDK, which would mend what it sends. Its argument maps each cursor to a page of tools."""

import json
import sys

pages = json.loads(sys.argv[1])
for line in sys.stdin:
    request = json.loads(line)
    params = request.get("params") or {}
    if request["method"] == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "faulty", "version": "1"}}
        answer = {"result": {"protocolVersion": params["protocolVersion"], **about}}
    elif request["method"] == "tools/list":
        page = pages.get(params.get("cursor", ""))
        answer = {"result": page} if page else {"error": {"code": -32602, "message": "Invalid cursor"}}
    else:
        answer = {"result": {"content": [{"type": "text", "text": params.get("name", "")}]}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
