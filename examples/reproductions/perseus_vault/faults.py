"""Asserts four faults of Perseus Vault 2.23.0. Usage: python faults.py PATH/TO/perseus-vault"""

import hashlib
import hmac
import json
import subprocess
import sys
import time
from tempfile import TemporaryDirectory


def now():
    time.sleep(0.01)
    return time.time_ns() // 10**6


def main():
    # A bounded correction ends the old fact for good.
    put("remainder", "apple", 100)
    put("remainder", "birch", 200, 300)
    assert note("valid_at", "remainder", valid_at_unix_ms=400) is None  # SQL:2011: apple

    # as_of gives only the last version written.
    put("timeline", "cedar", 100, 200)
    put("timeline", "daisy", 200)
    assert note("as_of", "timeline", as_of_unix_ms=now()) == "daisy"  # SQL:2011: cedar too

    # forget brings the version before back, and changes the past.
    put("forgotten", "elder", 100)
    put("forgotten", "fern", 100)
    before = now()
    assert note("as_of", "forgotten", as_of_unix_ms=before) == "fern"
    call("forget", category="facts", key="forgotten")
    assert note("valid_at", "forgotten", valid_at_unix_ms=150) == "elder"  # SQL:2011: nothing
    assert note("as_of", "forgotten", as_of_unix_ms=before) != "fern"

    # Recall at a valid time returns the live version, though only a superseded one has the word.
    put("recalled", "gorse", 100)
    put("recalled", "hazel", 100)
    items = call("recall", query="gorse", mode="fts5", valid_at=now())["items"]
    assert [json.loads(item["body_json"])["note"] for item in items] == ["hazel"]


def note(tool, key, **times):
    reply = call(tool, category="facts", key=key, **times)
    return json.loads(reply["body_json"])["note"] if reply["found"] else None


def put(key, value, start, end=None):
    """Only a write that cites an attested journal entry is served."""
    body = canonical({"note": value})
    source = {"record_digest": hashlib.sha256(body.encode()).hexdigest(), "source_identity": key}
    source |= {"workspace_hash": "me", "actor_kind": "connector", "actor_identity": "me"}
    attested = canonical(source | {"requesting_agent_id": "me"}).encode()
    entry = {"event_type": "admission_source", "evaluated": source, "acted": {}, "forward": {}}
    proof = hmac.digest(b"secret", attested, "sha256").hex()
    source["source_event_id"] = call("journal", **entry, **ME, source_attestation=proof)["id"]
    source |= {"authorization_scope": "me", "ingestion_channel": "me", "validated": True}
    source |= {"source_trust": "authoritative", "task_relevance_bps": 9000}
    source |= {"valid_from_unix_ms": 1, "recorded_at_unix_ms": 2}
    fact = {"category": "facts", "key": key, "body_json": body, "valid_from_unix_ms": start}
    fact |= {"valid_to_unix_ms": end} if end else {}
    fact |= {"agent_id": "me", "actor_kind": "connector", "skip_dedup": True, "admission": source}
    assert call("remember", **fact, **ME)["serveable"]


def canonical(document):
    return json.dumps(document, sort_keys=True, separators=(",", ":"))


def call(tool, **arguments):
    result = ask("tools/call", name=f"perseus_vault_{tool}", arguments=arguments)
    assert not result.get("isError"), result
    return result["structuredContent"]


def ask(method, **params):
    send(id=1, method=method, params=params)
    return json.loads(vault.stdout.readline())["result"]


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), file=vault.stdin, flush=True)


ME = {"workspace_hash": "me"}
with (
    TemporaryDirectory() as home,
    subprocess.Popen(
        [sys.argv[1], "--db", f"{home}/vault.db", "--offline"],
        env={"HOME": home, "PERSEUS_VAULT_ADMISSION_SOURCE_HMAC_KEY": "secret"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as vault,
):
    client = {"name": "me", "version": "1"}
    ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
    send(method="notifications/initialized")
    call("agent", agent_id="me", name="me", trust_tier=2, fleet_id="me")
    rights = [f"memory.{x}" for x in ("admission.source", "commit", "read", "write", "delete")]
    grant = {"mode": "enforce", "allowed_capabilities": rights, "capability_constraints_json": "{}"}
    call("authority_set", agent_id="me", author_agent_id="op", scope_anchors=["me"], **grant, **ME)
    main()
