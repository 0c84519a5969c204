"""An adapter for track 3.3, with the fault that its argument names. It imports no toolkit code."""

import json
import os
import signal
import subprocess
import sys
import time

fault = sys.argv[1]
documents, held = [], []


def say(message):
    print(json.dumps(message), flush=True)


def leave_a_daemon():
    """In a session of its own, deaf to SIGTERM, and holding this process's pipes."""
    deaf = "import signal, time; signal.signal(15, signal.SIG_IGN); time.sleep(600)"
    daemon = subprocess.Popen([sys.executable, "-S", "-c", deaf], start_new_session=True)
    with open(sys.argv[2], "a") as pids:  # noqa: PTH123
        print(os.getpid(), daemon.pid, file=pids)


def initialize(protocol, track):
    greeting = {"protocol": 1, "name": "faulty", "methods": ["process", "graph_nodes", "audit_log"]}
    return greeting | {
        "newer": {"protocol": 2, "else": "new"},
        "misspelt-trait": {"traits": {"tik": 1}},
        "misspelt-method": {"methods": ["proces"]},
        "unlisted": {"methods": ["process"]},
    }.get(fault, {})


def process(document):
    documents.append(document)
    print("processing", document["id"], file=sys.stderr, flush=True)
    if fault == "dies":
        os.kill(os.getpid(), signal.SIGSEGV)
    elif fault == "exits":
        sys.exit(0)
    elif fault == "hangs":
        time.sleep(600)
    elif fault == "prints":
        print("Connected!", flush=True)
    elif fault == "raises":
        raise OSError("the disk is on fire")


def graph_nodes():
    names = [name for document in documents for name in document["entities"]]
    if fault == "files":
        with open(sys.argv[2], "w") as lines:  # noqa: PTH123
            lines.writelines(f"{json.dumps(name)}\r\n" for name in names)
    if fault in ("files", "lost-file"):
        return {"file": sys.argv[2]}
    return {"forgets": [], "mistyped": [*names, 7]}.get(fault, names)


def audit_log():
    return [{"id": each["id"], "stage": "ingest", "about": each["id"]} for each in documents]


METHODS = {each.__name__: each for each in (initialize, process, graph_nodes, audit_log)}
METHODS["open"] = lambda folder: documents.clear()

if fault in ("dies", "hangs", "daemon") and sys.argv[2:]:
    leave_a_daemon()
if fault == "counted":
    with open(sys.argv[2], "a") as pids:  # noqa: PTH123
        print(os.getpid(), file=pids)
for line in sys.stdin:
    request = json.loads(line)
    reply = {"jsonrpc": "2.0", "id": request["id"]}
    try:
        reply["result"] = METHODS[request["method"]](**request["params"])
    except (KeyError, OSError) as error:
        failure = {"error": {"code": -32000, "message": str(error)}}
        reply |= {"result": None} if fault == "swallows" else failure
    if request["method"] == "process":
        if fault == "reversed" and not held:
            held.append(reply)
            continue
        if fault == "reversed":
            say(reply)
            reply = held.pop()
        elif fault == "wrong-id":
            reply["id"] = str(reply["id"])
        elif fault == "no-result":
            del reply["result"]
        elif fault == "declines":
            del reply["result"]
            reply["error"] = {"code": -32001, "message": "no documents here"}
    say(reply)
if fault == "goodbye":
    print("Bye!")
