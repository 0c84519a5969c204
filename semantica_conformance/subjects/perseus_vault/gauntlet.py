"""Perseus Vault's temporal tools, with the admission sequence that makes a write readable."""

import hashlib
import hmac
import json
import reprlib
import secrets
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from semantica_conformance.errors import ConformanceError
from semantica_conformance.subjects import Api, Unsupported
from semantica_conformance.subjects.perseus_vault import program
from semantica_conformance.tracks.gauntlet.protocol import Feature, Key, Traits

_TICK = timedelta(milliseconds=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MOST_RECALLED = 1000
_AGENT = _WORKSPACE = "gauntlet"
_CAPABILITIES = ("admission.source", "commit", "read", "write", "delete")


class Vault:
    traits = Traits(tick=_TICK, wall_clock=True, unsupported=frozenset({Feature.DELETE_PORTION}))

    def __init__(self) -> None:
        self._program = program()
        self._secret = secrets.token_hex()
        self._scratch = TemporaryDirectory()
        try:
            self._start()
            self.call("agent", agent_id=_AGENT, name=_AGENT, trust_tier=2, fleet_id=_AGENT)
            self.call(
                "authority_set",
                agent_id=_AGENT,
                author_agent_id="operator",
                workspace_hash=_WORKSPACE,
                scope_anchors=[_WORKSPACE],
                mode="enforce",
                allowed_capabilities=[f"memory.{name}" for name in _CAPABILITIES],
                capability_constraints_json="{}",
            )
        except BaseException:
            self.close()
            raise

    def put(
        self, key: Key, value: str, start: datetime, end: datetime | None, at: datetime
    ) -> None:
        body = _canonical({"note": value})
        reply = self.call(
            "remember",
            **_named(key),
            body_json=body,
            type="fact",
            valid_from_unix_ms=_ms(start),
            **({"valid_to_unix_ms": _ms(end)} if end else {}),
            workspace_hash=_WORKSPACE,
            agent_id=_AGENT,
            actor_kind="connector",
            skip_dedup=True,
            admission=self.admission(key, body),
        )
        # A proposed, merged or quarantined write is answered with `ok: true` as well.
        if reply.get("serveable") is not True or reply.get("action") not in ("created", "updated"):
            shown = ("action", "serveable", "proposed", "quarantined", "deduped", "disposition")
            said = json.dumps({name: reply[name] for name in shown if name in reply})
            raise ConformanceError(f"Perseus Vault did not store the write to {key.name}: {said}")

    def delete(self, key: Key, at: datetime) -> None:
        self.call("forget", **_named(key))

    def delete_portion(self, key: Key, start: datetime, end: datetime | None, at: datetime) -> None:
        raise Unsupported("Perseus Vault has no tool that deletes part of a period")

    def as_of(self, key: Key, known: datetime) -> list[str]:
        return self._find("as_of", key, as_of_unix_ms=known)

    def valid_at(self, key: Key, valid: datetime) -> list[str]:
        return self._find("valid_at", key, valid_at_unix_ms=valid)

    def bitemporal(self, key: Key, known: datetime, valid: datetime) -> list[str]:
        return self._find("bitemporal", key, tx_at_unix_ms=known, valid_at_unix_ms=valid)

    def recall(self, words: str, now: datetime) -> list[str]:
        ranking = {"mode": "fts5", "trust_weight": 0, "min_decay": 0}
        reply = self.call("recall", query=words, valid_at=_ms(now), limit=_MOST_RECALLED, **ranking)
        if not isinstance(reply.get("items"), list):
            raise _unreadable("recall", reply)
        return [_note("recall", item) for item in reply["items"]]

    def restart(self) -> None:
        self._client.close()
        self._start()

    def close(self) -> None:
        try:
            if hasattr(self, "_client"):
                self._client.close()
        finally:
            self._scratch.cleanup()

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        return self._client.call(f"perseus_vault_{tool}", arguments)

    def admission(self, key: Key, body: str) -> dict[str, Any]:
        """Journal the body's source, and return the envelope that binds a write to that entry."""
        source = {
            "record_digest": hashlib.sha256(body.encode()).hexdigest(),
            # It must be short and have no spaces, which a key need not.
            "source_identity": hashlib.sha256(repr(key).encode()).hexdigest(),
            "workspace_hash": _WORKSPACE,
            "actor_kind": "connector",
            "actor_identity": _AGENT,
        }
        attested = _canonical({**source, "requesting_agent_id": _AGENT})
        entry = self.call(
            "journal",
            event_type="admission_source",
            evaluated=source,
            acted={},
            forward={},
            workspace_hash=_WORKSPACE,
            source_attestation=hmac.digest(
                self._secret.encode(), attested.encode(), "sha256"
            ).hex(),
        )
        return {
            **source,
            "source_event_id": entry.get("id"),
            "authorization_scope": _WORKSPACE,
            "ingestion_channel": "gauntlet",
            "source_trust": "authoritative",
            "validated": True,
            "task_relevance_bps": 9000,
            # Required, but they describe the admission and do not set the fact's periods.
            "valid_from_unix_ms": 1,
            "recorded_at_unix_ms": 2,
        }

    def _start(self) -> None:
        from semantica_conformance.subjects.perseus_vault.client import Client

        home = Path(self._scratch.name)
        self._client = Client(
            [str(self._program), "--db", str(home / "vault.db"), "--offline"],
            {
                "HOME": str(home),
                "USERPROFILE": str(home),
                "TMPDIR": str(home),
                "PERSEUS_VAULT_ADMISSION_SOURCE_HMAC_KEY": self._secret,
            },
            _AGENT,
            home / "log",
        )

    def _find(self, tool: str, key: Key, **instants: datetime) -> list[str]:
        reply = self.call(tool, **_named(key), **{name: _ms(t) for name, t in instants.items()})
        return [] if reply.get("found") is False else [_note(tool, reply)]


def _note(tool: str, version: Any) -> str:
    """The value in a stored body, without the keys that admission adds."""
    try:
        note: str = json.loads(version["body_json"])["note"]
    except (LookupError, TypeError, ValueError):
        raise _unreadable(tool, version) from None
    return note


def _unreadable(tool: str, reply: object) -> ConformanceError:
    return ConformanceError(f"Perseus Vault's reply to {tool} holds no fact: {reprlib.repr(reply)}")


def _named(key: Key) -> dict[str, str]:
    return {"category": key.category, "key": key.name}


def _ms(instant: datetime) -> int:
    return (instant - _EPOCH) // _TICK


def _canonical(document: object) -> str:
    return json.dumps(document, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


APIS = (Api(Vault),)
