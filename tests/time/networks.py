"""Random networks of relations, positions and durations, and a judge that tries every case.

A condition is a list of alternatives, and an alternative a list of (a, b, n): b - a >= n.
Time is counted in ticks. A day has so many that "at least one tick" can stand for "strictly".
"""

import random
from datetime import UTC, datetime, timedelta, timezone
from itertools import combinations, product

DAY, ZERO = 100, "zero"
FIRST = datetime(2024, 2, 27, tzinfo=UTC)
UNIX = "<http://dbpedia.org/resource/Unix_time>"
GREENWICH = "<http://dbpedia.org/resource/Coordinated_Universal_Time>"

# From a to b, and from c to d.
RELATIONS = {
    "before": "b<c",
    "after": "d<a",
    "inside": "a<c d<b",
    "equals": "a=c b=d",
    "disjoint": "b<c | d<a",
    "notDisjoint": "c≤b a≤d",
    "hasInside": "a<c d≤b | a≤c d<b",
    "intervalBefore": "b<c",
    "intervalAfter": "d<a",
    "intervalMeets": "b=c",
    "intervalMetBy": "d=a",
    "intervalOverlaps": "a<c c<b b<d",
    "intervalOverlappedBy": "c<a a<d d<b",
    "intervalStarts": "a=c b<d",
    "intervalStartedBy": "a=c d<b",
    "intervalDuring": "c<a b<d",
    "intervalContains": "a<c d<b",
    "intervalFinishes": "c<a b=d",
    "intervalFinishedBy": "a<c b=d",
    "intervalEquals": "a=c b=d",
    "intervalIn": "c<a b≤d | c≤a b<d",
    "intervalDisjoint": "b<c | d<a",
}


def apart(a, b, ticks):
    return [(a, b, ticks), (b, a, -ticks)]


def compared(a, sign, b):
    return apart(a, b, 0) if sign == "=" else [(a, b, int(sign == "<"))]


def condition(relation, points):
    at = dict(zip("abcd", points, strict=True))
    return [
        [gap for left, sign, right in way.split() for gap in compared(at[left], sign, at[right])]
        for way in RELATIONS[relation].split("|")
    ]


def can_hold(gaps):
    """Bellman and Ford: times that never settle cannot fit."""
    times = {point: 0 for gap in gaps for point in gap[:2]}
    for _ in range(len(times) + 1):
        before = dict(times)
        for a, b, ticks in gaps:
            times[b] = max(times[b], times[a] + ticks)
        if times == before:
            return True
    return False


class Network:
    """Most of what it says is true of a hidden timeline, so that many are possible."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.lines, self.conditions, self.numbers = [], [], []
        self.truth, self.ends = {}, {}
        self.lies = chance.choice([0.05, 0.15, 0.4])
        self.instants = [self.instant(f":t{n}") for n in range(chance.randint(2, 5))]
        for n in range(chance.randint(2, 4)):
            self.interval(f":i{n}")
        dated, measured = (chance.choice([0, 0.3, 0.8]) for _ in range(2))
        for name in self.ends:
            if name in self.instants and chance.random() < dated:
                self.position(name)
            if chance.random() < measured / (4 if name in self.instants else 1):
                self.duration(name)
        for _ in range(chance.randint(0, 7)):
            self.relation()
        self.scale()
        self.text = "\n".join(self.lines)

    def is_possible(self):
        return any(
            can_hold([gap for way in ways for gap in way]) for ways in product(*self.conditions)
        )

    def say(self, line, *ways):
        self.lines.append(line + " .")
        self.conditions.append(ways)

    def is_lying(self):
        return self.chance.random() < self.lies

    def instant(self, name):
        self.truth[name], self.ends[name] = self.chance.randrange(5), (name, name)
        self.say(f"{name} a time:Instant", [])
        return name

    def interval(self, name):
        chance = self.chance
        self.ends[name] = first, last = f"{name} begins", f"{name} ends"
        self.truth[first], self.truth[last] = sorted(chance.sample([0, 1, 2, 2, 3, 4], 2))
        self.say(f"{name} a time:Interval", compared(first, "≤", last))
        for link, point in (("hasBeginning", first), ("hasEnd", last)):
            fitting = [t for t in self.instants if self.truth[t] == self.truth[point]]
            if chance.random() < 0.7 and (some := self.instants if self.is_lying() else fitting):
                instant = chance.choice(some)
                self.say(f"{name} time:{link} {instant}", apart(point, instant, 0))
        if chance.random() < 0.3:
            self.say(f"{name} a time:ProperInterval", compared(first, "<", last))

    def position(self, name):
        day = self.truth[name] + self.is_lying() * self.chance.choice([-1, 1])
        time = FIRST + timedelta(days=day)
        local = time.astimezone(timezone(timedelta(hours=self.chance.randint(-9, 9)))).isoformat()
        exact = apart(ZERO, name, day * DAY)
        that_day = [(ZERO, name, day * DAY), (name, ZERO, 1 - (day + 1) * DAY)]
        described = (
            f'time:year "{time:%Y}"^^xsd:gYear ; time:month "--{time:%m}"^^xsd:gMonth ; time:day '
            f'"---{time:%d}"^^xsd:gDay ; time:unitType time:unitDay ; time:timeZone {GREENWICH}'
        )
        number = "inTimePosition [ time:hasTRS {} ; time:numericPosition {} ]".format
        ways = [
            (f'inXSDDateTimeStamp "{local}"^^xsd:dateTimeStamp', exact),
            (number(UNIX, int(time.timestamp())), exact),
            (f'inXSDDate "{time.date()}Z"^^xsd:date', that_day),
            (f"inDateTime [ {described} ]", that_day),
            (number(":scale", -day), []),
        ]
        text, gaps = self.chance.choice(ways)
        self.say(f"{name} time:{text}", gaps)
        if not gaps:
            self.numbers.append((-day, name))

    def scale(self):
        pairs = list(combinations(sorted(self.numbers), 2))
        signs = [(a, "=" if m == n else "<", b) for (m, a), (n, b) in pairs]
        forwards = [gap for a, sign, b in signs for gap in compared(a, sign, b)]
        backwards = [gap for a, sign, b in signs for gap in compared(b, sign, a)]
        self.conditions.append([forwards, backwards])

    def duration(self, name):
        first, last = self.ends[name]
        days = self.truth[last] - self.truth[first] + self.is_lying() * self.chance.choice([-1, 1])
        ways = [
            f'hasXSDDuration "{"-" * (days < 0)}P{abs(days)}D"^^xsd:duration',
            f"hasDuration [ time:numericDuration {days * 24} ; time:unitType time:unitHour ]",
            f"hasDurationDescription [ time:days {days - 1} ; time:minutes 1440 ]",
        ]
        self.say(f"{name} time:{self.chance.choice(ways)}", apart(first, last, days * DAY))

    def relation(self):
        one, other = self.chance.sample(list(self.ends), 2)
        points = (*self.ends[one], *self.ends[other])
        # Only those that types allow: an instant is no proper interval.
        are_intervals = one not in self.instants and other not in self.instants
        names = [name for name in RELATIONS if are_intervals or not name.startswith("interval")]
        if other not in self.instants:
            names.remove("inside")
        truth = self.truth
        true = [
            name
            for name in names
            for way in condition(name, points)
            if all(truth[b] - truth[a] >= ticks for a, b, ticks in way)
        ]
        name = self.chance.choice(names if self.is_lying() else true)
        self.say(f"{one} time:{name} {other}", *condition(name, points))
        if name.startswith("interval"):
            self.conditions.append([[(*points[:2], 1), (*points[2:], 1)]])
