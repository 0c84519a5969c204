"""A plain right store, and the ways in which one like it goes wrong in practice."""

import json
import re
import unicodedata
from datetime import UTC, datetime, timedelta

from semantica_conformance.tracks.gauntlet.protocol import Traits

FIRST, LAST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Rows:
    """Each key has rows of [value, start, end, recorded, retired]. Writes split them."""

    traits = Traits(tick=timedelta(microseconds=1))

    def __init__(self):
        self.rows = {}

    def key(self, key):
        return key

    def value(self, value):
        return value

    def bound(self, instant):
        return instant

    def stamp(self, at):
        return at

    def put(self, key, value, start, end, at):
        self.delete_portion(key, start, end, at)
        row = [self.value(value), self.bound(start), self.bound(end) if end else LAST]
        self.rows[self.key(key)].append([*row, self.stamp(at), LAST])

    def delete(self, key, at):
        self.clear(key, FIRST, LAST, self.stamp(at))

    def delete_portion(self, key, start, end, at):
        self.clear(key, self.bound(start), self.bound(end) if end else LAST, self.stamp(at))

    def clear(self, key, start, end, at):
        rows = self.rows.setdefault(self.key(key), [])
        for row in [row for row in rows if row[4] == LAST and row[1] < end and start < row[2]]:
            row[4] = at
            pieces = (row[1], start), (end, row[2])
            rows += [[row[0], first, last, at, LAST] for first, last in pieces if first < last]

    def believed(self, key, known):
        rows = self.rows.get(self.key(key), ())
        return [row for row in rows if (row[3] <= known < row[4] if known else row[4] == LAST)]

    def as_of(self, key, known):
        return [row[0] for row in self.believed(key, known)]

    def bitemporal(self, key, known, valid):
        return [row[0] for row in self.believed(key, known) if row[1] <= valid < row[2]]

    def valid_at(self, key, valid):
        return self.bitemporal(key, None, valid)

    def holds(self, row, now):
        return row[4] == LAST and row[1] <= now < row[2]

    def matches(self, words, value):
        return not set(words.split()).isdisjoint(value.split())

    def recall(self, words, now):
        rows = (row for rows in self.rows.values() for row in rows)
        return [row[0] for row in rows if self.holds(row, now) and self.matches(words, row[0])]

    def restart(self):
        pass

    def close(self):
        pass


def _each_row(change):
    def restart(self):
        self.rows = {key: list(filter(None, map(change, rows))) for key, rows in self.rows.items()}

    return restart


def _after_put(tidy):
    def put(self, key, value, start, end, at):
        Rows.put(self, key, value, start, end, at)
        tidy(self, key, at)

    return put


def _keeping(rows_kept):
    return _after_put(lambda s, key, at: s.rows.update({key: rows_kept(s.rows[key], at)}))


def _skipping(is_repeat):
    def put(self, key, value, start, end, at):
        if not any(is_repeat(row, value, start) for row in self.rows.get(key, ())):
            Rows.put(self, key, value, start, end, at)

    return put


def _merging(self, key, value, start, end, at):
    same = [row for row in self.believed(key, None) if row[0] == value]
    start = min([start, *(row[1] for row in same)])
    end = max([end or LAST, *(row[2] for row in same)])
    Rows.put(self, key, value, start, None if end == LAST else end, at)


def _cached(method, arguments):
    def read(self, *given):
        cache = vars(self).setdefault("cache", {})
        return cache.setdefault(given[:arguments], getattr(Rows, method)(self, *given))

    return {method: read}


def _unzoned(instant):
    return instant.replace(tzinfo=UTC)


def _ascii(text):
    return text.encode("ascii", "replace").decode()


def _parsed(text):
    try:
        return str(json.loads(text))
    except ValueError:
        return text


def _evicting(self, key, at):
    if len(self.rows) > 256:
        del self.rows[next(iter(self.rows))]


_HORIZON = datetime(2999, 12, 31, tzinfo=UTC)
_LONGEST = timedelta(seconds=2**31 - 1)
_INT32 = EPOCH + _LONGEST

# Each fault: the methods that it replaces, a scenario that catches it, and the name it gets there.
FAULTS = {
    "drops any repeat": (
        {"put": _skipping(lambda row, value, start: row[0] == value)},
        *("recurring-values", "mistaken-repeat"),
    ),
    "drops a repeat of a current value": (
        {"put": _skipping(lambda row, value, start: (row[0], row[4]) == (value, LAST))},
        *("recurring-values", "mistaken-repeat"),
    ),
    "drops a retried write": (
        {"put": _skipping(lambda row, value, start: row[:2] == [value, start])},
        *("recurring-values", "mistaken-repeat"),
    ),
    "merges equal values over a gap": ({"put": _merging}, "recurring-values", "mistaken-repeat"),
    "takes a change of case for none": (
        {"put": _skipping(lambda row, value, start: row[0].lower() == value.lower() != row[0])},
        *("exact-values", "stale-version"),
    ),
    "cuts values": ({"value": lambda s, v: v[:65535]}, "exact-values", "altered-value"),
    "loses accents": ({"value": lambda s, v: _ascii(v)}, "exact-values", "altered-value"),
    "parses values": ({"value": lambda s, v: _parsed(v)}, "exact-values", "altered-value"),
    "composes values": (
        {"value": lambda s, v: unicodedata.normalize("NFC", v)},
        *("exact-values", "altered-value"),
    ),
    "hides empty values": (
        {"as_of": lambda s, *asked: list(filter(None, Rows.as_of(s, *asked)))},
        *("exact-values", "lost-write"),
    ),
    "joins keys": ({"key": lambda s, k: ":".join(k)}, "similar-keys", "crossed-keys"),
    "cuts keys": ({"key": lambda s, k: (k[0], k[1][:255])}, "similar-keys", "crossed-keys"),
    "folds categories": (
        {"key": lambda s, k: (k[0].lower(), k[1])},
        "similar-keys",
        "crossed-keys",
    ),
    "slugs keys": (
        {"key": lambda s, k: (k[0], re.sub(r"\W", "_", k[1]))},
        *("similar-keys", "crossed-keys"),
    ),
    "ignores the category": ({"key": lambda s, k: k.name}, "other-keys", "crossed-keys"),
    "drops the zone of a period": (
        {"bound": lambda s, t: _unzoned(t)},
        "time-zones",
        "ignored-zone",
    ),
    "drops the zone of a stamp": (
        {"stamp": lambda s, t: _unzoned(t)},
        "time-zones",
        "ignored-zone",
    ),
    "drops the zone of as_of": (
        {"as_of": lambda s, key, known: Rows.as_of(s, key, _unzoned(known))},
        *("time-zones", "ignored-zone"),
    ),
    "drops the zone of a delete": (
        {"delete": lambda s, key, at: Rows.delete(s, key, _unzoned(at))},
        *("time-zones", "ignored-zone"),
    ),
    "drops the zone of recall": (
        {"recall": lambda s, words, now: Rows.recall(s, words, _unzoned(now))},
        *("recall-among-keys", "ignored-zone"),
    ),
    "starts in 1970": ({"bound": lambda s, t: max(t, EPOCH)}, "far-dates", "date-limit"),
    "ends in 2038": ({"bound": lambda s, t: min(t, _INT32)}, "far-dates", "date-limit"),
    "stamps until 2038": ({"stamp": lambda s, t: min(t, _INT32)}, "far-dates", "date-limit"),
    "takes an end of zero for none": (
        {"put": lambda s, k, v, a, b, at: Rows.put(s, k, v, a, None if b == EPOCH else b, at)},
        *("far-dates", "date-limit"),
    ),
    "takes a known of zero for now": (
        {"as_of": lambda s, key, known: Rows.as_of(s, key, None if known == EPOCH else known)},
        *("far-dates", "date-limit"),
    ),
    "closes open ends in 2999": (
        {"put": lambda s, k, v, a, b, at: Rows.put(s, k, v, a, b or _HORIZON, at)},
        *("far-dates", "date-limit"),
    ),
    "keeps a length in 32 bits": (
        {"put": lambda s, k, v, a, b, at: Rows.put(s, k, v, a, b and min(b, a + _LONGEST), at)},
        *("far-dates", "date-limit"),
    ),
    "purges after ten years": (
        {"put": _keeping(lambda rows, at: [r for r in rows if (at - r[4]).days < 3650])},
        *("far-dates", "rewritten-past"),
    ),
    "keeps 8 rows": ({"put": _keeping(lambda rows, at: rows[-8:])}, "long-history", "size-limit"),
    "keeps 500 rows": (
        {"put": _keeping(lambda rows, at: rows[-500:])},
        *("long-history", "size-limit"),
    ),
    "keeps 256 keys": ({"put": _after_put(_evicting)}, "long-history", "size-limit"),
    "gives one page of as_of": (
        {"as_of": lambda s, *asked: Rows.as_of(s, *asked)[:100]},
        *("long-history", "size-limit"),
    ),
    "caches valid_at": (_cached("valid_at", 2), "reads-between-writes", "stale-read"),
    "caches as_of": (_cached("as_of", 2), "reads-between-writes", "stale-read"),
    "caches recall": (_cached("recall", 1), "reads-between-writes", "stale-read"),
    "saves no history": (
        {"restart": _each_row(lambda row: row[4] == LAST and row)},
        *("restart", "lost-on-restart"),
    ),
    "saves ASCII": (
        {"restart": _each_row(lambda row: [_ascii(row[0]), *row[1:]])},
        *("exact-values", "lost-on-restart"),
    ),
    "saves local times": (
        {"restart": _each_row(lambda row: [row[0], *map(_unzoned, row[1:])])},
        *("time-zones", "lost-on-restart"),
    ),
    "recalls the expired": (
        {"holds": lambda s, row, now: row[4] == LAST and row[1] <= now},
        *("recall-among-keys", "outside-period"),
    ),
    "recalls the future": (
        {"holds": lambda s, row, now: row[4] == LAST and now < row[2]},
        *("recall-among-keys", "outside-period"),
    ),
    "recalls at the end": (
        {"holds": lambda s, row, now: row[4] == LAST and row[1] <= now <= row[2]},
        *("recall-among-keys", "closed-end"),
    ),
    "recalls only open ends": (
        {"holds": lambda s, row, now: Rows.holds(s, row, now) and row[2] == LAST},
        *("recall-among-keys", "missing-from-recall"),
    ),
    "recalls what held when written": (
        {"holds": lambda s, row, now: Rows.holds(s, row, row[3])},
        *("recall-among-keys", "closed-end"),
    ),
    "recalls the superseded": (
        {"holds": lambda s, row, now: row[1] <= now < row[2]},
        *("live-recall", "superseded-recall"),
    ),
    "recalls everything": ({"matches": lambda *_: True}, "live-recall", "unrelated-recall"),
    "wants every word": (
        {"matches": lambda s, words, value: set(words.split()) <= set(value.split())},
        *("recall-among-keys", "missing-from-recall"),
    ),
    "knows ASCII words": (
        {"matches": lambda s, words, value: Rows.matches(s, words, _ascii(value))},
        *("recall-among-keys", "missing-from-recall"),
    ),
    "indexes the start of a value": (
        {"matches": lambda s, words, value: Rows.matches(s, words, value[:4096])},
        *("recall-among-keys", "missing-from-recall"),
    ),
    "recalls one page": (
        {"recall": lambda s, *asked: Rows.recall(s, *asked)[:100]},
        *("recall-among-keys", "size-limit"),
    ),
    "recalls twice for two words": (
        {"recall": lambda s, ws, now: [v for w in ws.split() for v in Rows.recall(s, w, now)]},
        *("recall-among-keys", "duplicate"),
    ),
}


def faulty(name):
    return type("Faulty", (Rows,), FAULTS[name][0])
