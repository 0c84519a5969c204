"""For each rule: data that breaks it, and then words of its remedy with the edit that they ask for.

`T3` is the first instant of March, and `D3` its first day.
"""

ELSEWHERE = {
    "undefined-key",
    "axiom-not-applied",
    "term-not-checked",
    "unresolved-import",
    "changed-times",
}
"""These need another syntax, an option or a store, and have tests of their own."""


def stamp(month, day=1):
    return f'"2024-{month:02}-{day:02}T00:00:00Z"^^xsd:dateTimeStamp'


def interval(name, start, end):
    ends = (f"[ time:inXSDDateTimeStamp {each} ]" for each in (start, end))
    return "{} time:hasBeginning {} ; time:hasEnd {} . ".format(name, *ends)


def twice(kind, activity="activity"):
    node = f"prov:qualified{kind} :one, :two ."
    return f":x {node} :one prov:{activity} :a . :two prov:{activity} :a ."


def one_node(kind, activity):
    return "one node", twice(kind, activity), twice(kind, activity).replace(":two", ":one")


def apart(kind, words):
    return words, ":one, :two", f":one . :y prov:qualified{kind} :two"


def swap(new, old):
    return f"{new} in place of {old}", old, new


S1, S2, S3 = map(stamp, (1, 2, 3))
NOON = '"2024-05-01T12:00:00Z"'
CYCLE = ":a prov:{0} :b . :b prov:{0} :a ."

PROV = [
    (
        "c22",
        ":a prov:startedAtTime T1, T2 .",
        ("Keep one time", ", T2", ""),
        ("its own identifier", ", T2", ". :b prov:startedAtTime T2"),
    ),
    (
        "c23",
        ":e prov:qualifiedAttribution [ prov:agent :g, :h ] .",
        ("Keep one value", ", :h", ""),
        ("a node of its own", ", :h", " ], [ prov:agent :h"),
    ),
    (
        "c24",
        twice("Generation"),
        one_node("Generation", "activity"),
        apart("Generation", "a new entity"),
    ),
    ("c25", twice("Invalidation"), one_node("Invalidation", "activity")),
    *(
        (
            rule,
            twice(kind, "hadActivity"),
            one_node(kind, "hadActivity"),
            apart(kind, "its own identifier"),
        )
        for rule, kind in (("c26", "Start"), ("c27", "End"))
    ),
    (
        "c28",
        ":a prov:startedAtTime T1 ; prov:qualifiedStart [ prov:atTime T2 ] .",
        ("write that value wherever", "T2", "T1"),
    ),
    (
        "c29",
        ":a prov:endedAtTime T1 ; prov:qualifiedEnd [ prov:atTime T2 ] .",
        ("write that value wherever", "T2", "T1"),
    ),
    (
        "c42",
        CYCLE.format("wasDerivedFrom"),
        ("Remove", ":b prov:wasDerivedFrom :a .", ""),
        ("reverse", ":b prov:wasDerivedFrom :a", ":a prov:wasDerivedFrom :b"),
        ("each version its own identifier", ":a ", ":a2 "),
    ),
    (
        "c51",
        ":e prov:qualifiedDerivation [ prov:entity :f ; prov:hadUsage :u ] .",
        ("Add prov:hadActivity", ":u", ":u ; prov:hadActivity :a"),
        ("remove", "prov:hadUsage :u", ""),
    ),
    (
        "c52",
        CYCLE.format("specializationOf"),
        ("Remove", ":b prov:specializationOf :a .", ""),
        ("use prov:alternateOf", "specializationOf", "alternateOf"),
    ),
    (
        "c53",
        ":a prov:qualifiedUsage :r ; prov:qualifiedStart :r .",
        ("a node of its own", ":r", ":s"),
    ),
    (
        "c53",
        ":e a prov:Entity ; prov:qualifiedAttribution [ a prov:Association ; prov:agent :g ] .",
        swap("prov:Attribution", "prov:Association"),
    ),
    (
        "c53",
        ":e prov:qualifiedAttribution [ prov:agent :g ; a prov:Association ; prov:hadPlan :p ] .",
        ("Remove its prov:hadPlan", "Association ; prov:hadPlan :p", "Attribution"),
    ),
    (
        "c54",
        ":a prov:qualifiedUsage :u . :u prov:entity :e ; prov:wasAssociatedWith :g .",
        ("Move the misplaced property", "; prov:wasAssociatedWith", ". :a prov:wasAssociatedWith"),
    ),
    (
        "c54",
        ":a prov:qualifiedUsage :e . :e a prov:Entity .",
        ("a node of its own", ":e", "[ prov:entity :e ]"),
    ),
    (
        "c54",
        ":e prov:qualifiedGeneration [ prov:atTime T1 ; prov:generatedAtTime T2 ] .",
        ("Remove prov:generatedAtTime", "prov:generatedAtTime T2", ""),
    ),
    (
        "c55",
        ":x a prov:Entity, prov:Activity .",
        ("separate identifiers", ", prov:Activity", ". :y a prov:Activity"),
    ),
    (
        "c55",
        ":e a prov:Plan ; prov:wasInformedBy :a .",
        ("Move the misplaced property", ";", ". :b"),
    ),
    (
        "c55",
        ":e a prov:Entity ; prov:startedAtTime T1 ; prov:endedAtTime T2 .",
        (
            "prov:generatedAtTime in place of prov:startedAtTime. Write prov:invalidatedAtTime",
            "startedAtTime T1 ; prov:endedAtTime",
            "generatedAtTime T1 ; prov:invalidatedAtTime",
        ),
    ),
    (
        "c56",
        ":c a prov:EmptyCollection ; prov:hadMember :e .",
        ("as prov:Collection", "EmptyCollection", "Collection"),
        ("a new entity derived", ";", ". :d prov:wasDerivedFrom :c ;"),
    ),
    (
        "DM",
        ":g a prov:Generation ; prov:activity :a .",
        ("points to the qualified node", ":g", ":e prov:qualifiedGeneration :g . :g"),
    ),
    (
        "DM",
        ":e prov:qualifiedAttribution [ ] .",
        ("Add prov:agent", "[", "[ prov:agent :g"),
    ),
    (
        "DM",
        ":e prov:wasAttributedTo :g ; prov:qualifiedAttribution [ a prov:Attribution ] .",
        ("prov:wasAttributedTo in the qualified node, as prov:agent", "[", "[ prov:agent :g ;"),
    ),
    (
        "DM",
        ":e prov:wasRevisionOf :f ; prov:qualifiedRevision [ ] .",
        ("prov:wasRevisionOf in the qualified node, as prov:entity", "[", "[ prov:entity :f"),
    ),
    (
        "DM",
        ":e prov:qualifiedInfluence [ ] .",
        ("Add prov:influencer", "[", "[ prov:influencer :f"),
    ),
    (
        "event-disjoint",
        ":e a prov:Entity ; prov:atTime T1 .",
        ("use prov:generatedAtTime", "atTime", "generatedAtTime"),
    ),
    (
        "ill-typed-time",
        f":a prov:startedAtTime {NOON} ; a prov:Activity .",
        ("Add ^^xsd:dateTime after the string", NOON, f"{NOON}^^xsd:dateTime"),
    ),
    (
        "ill-typed-time",
        ":a prov:startedAtTime 12 ; a prov:Activity .",
        (f"Write it as {NOON}^^xsd:dateTime", "12", f"{NOON}^^xsd:dateTime"),
        ("Leave the statement out", "prov:startedAtTime 12 ;", ""),
    ),
    (
        "influence-disjoint",
        ":g a prov:Generation ; prov:entity :e .",
        ("points to it", "; prov:entity :e", ". :e prov:qualifiedGeneration :g"),
    ),
    (
        "links",
        ":m prov:mentionOf :e, :f ; prov:asInBundle :b .",
        ("a separate entity", ", :f", "; prov:asInBundle :b . :n prov:mentionOf :f"),
    ),
    (
        "literal-argument",
        ':e prov:wasAttributedTo "Ann" .',
        ("keep the text as its rdfs:label", '"Ann"', '[ rdfs:label "Ann" ]'),
    ),
    (
        "bare-relation",
        ":a a prov:Activity ; prov:qualifiedUsage [ ] .",
        ("Add its other party", "[", "[ prov:entity :e"),
        ("its time", "[", "[ prov:atTime T1"),
        ("remove", "prov:qualifiedUsage [ ]", ""),
    ),
    (
        "bare-relation",
        ":a prov:wasAssociatedWith :g ; prov:qualifiedAssociation [ ] .",
        ("prov:wasAssociatedWith in the qualified node, as prov:agent", "[", "[ prov:agent :g"),
    ),
    ("date-for-datetime", ":a prov:startedAtTime D1 .", ("a full xsd:dateTime", "D1", "T1")),
    ("literal-annotation", ':e prov:wasRevisionOf "urn:f" .', ("as an IRI", '"urn:f"', "<urn:f>")),
    (
        "misplaced-property",
        ":g prov:hadRole :r . :a prov:qualifiedAssociation :as . :as prov:agent :g .",
        ("Put prov:hadRole on a qualified relation", ":g", ":as"),
    ),
    (
        "misplaced-property",
        ":e prov:qualifiedInvalidation [ prov:activity :a ; prov:agent :g ] .",
        ("Remove prov:agent", "prov:agent :g", ""),
        ("with prov:wasAssociatedWith", "prov:agent :g ]", "] . :a prov:wasAssociatedWith :g"),
    ),
    (
        "misplaced-property",
        ":e prov:qualifiedAttribution [ prov:agent :g ; prov:entity :e ] .",
        ("Remove it", "prov:entity :e", ""),
    ),
    (
        "misplaced-property",
        ":a a prov:Activity ; prov:atTime T1 .",
        ("prov:startedAtTime or", "atTime", "startedAtTime"),
    ),
    (
        "misspelt-datatype",
        f":a prov:startedAtTime {NOON}^^xsd:datetime .",
        ("XMLSchema#dateTime", "datetime", "dateTime"),
    ),
    (
        "several-values",
        ":e prov:value 1, 2 .",
        ("Keep one value", ", 2", ""),
        ("its own identifier", ",", ". :f prov:value"),
    ),
    (
        "timestamp-order",
        ":e prov:generatedAtTime T1 ; prov:wasDerivedFrom :f . :f prov:generatedAtTime T2 .",
        ("Correct the timestamp", "T1", "T3"),
        ("the right version", ":f", ":older"),
    ),
]
TIME = [
    (
        "allen-relation",
        interval(":i", S1, S2) + interval(":j", S2, S3) + ":i time:intervalBefore :j .",
        ("time:intervalMeets", "intervalBefore", "intervalMeets"),
    ),
    (
        "allen-relation",
        interval(":i", S1, stamp(1, 31)) + interval(":j", S2, S3) + ":i time:intervalMeets :j .",
        ("the moment at which the interval is over", stamp(1, 31), S2),
    ),
    (
        "duration-mismatch",
        interval(":i", S1, S2) + ':i time:hasXSDDuration "P5D"^^xsd:duration .',
        ("Correct the duration", "P5D", "P1M"),
    ),
    (
        "duration-mismatch",
        interval(":i", S1, stamp(1, 31)) + ':i time:hasXSDDuration "P1M"^^xsd:duration .',
        ("the moment at which the interval is over", stamp(1, 31), S2),
    ),
    (
        "ill-formed-description",
        ':t time:inDateTime [ time:unitType time:unitHour ; time:year "2024"^^xsd:gYear, '
        '"2025"^^xsd:gYear ] .',
        ("remove the value", ', "2025"^^xsd:gYear', ""),
    ),
    (
        "ill-typed-duration",
        ':i time:hasXSDDuration "a day" .',
        ('"P1DT12H"^^xsd:duration', '"a day"', '"P1DT12H"^^xsd:duration'),
    ),
    (
        "ill-typed-duration",
        ':i time:hasXSDDuration "P1D" .',
        ("Add ^^xsd:duration", '"P1D"', '"P1D"^^xsd:duration'),
    ),
    (
        "ill-typed-instant",
        ":t a time:Instant ; time:inXSDDateTimeStamp D1 .",
        ("Write a stamp as", "D1", S1),
        ("use time:inXSDDate", "inXSDDateTimeStamp", "inXSDDate"),
        ("leave the statement out", "time:inXSDDateTimeStamp D1", ""),
    ),
    (
        "ill-typed-instant",
        f":t time:inXSDDateTimeStamp {NOON} .",
        ("Add ^^xsd:dateTimeStamp", NOON, f"{NOON}^^xsd:dateTimeStamp"),
    ),
    (
        "instant-interval-disjoint",
        f":i a time:ProperInterval ; time:inXSDDateTimeStamp {S1} .",
        (
            "on the interval's time:hasBeginning",
            "; time:in",
            "; time:hasBeginning :t . :t time:in",
        ),
    ),
    (
        "instant-interval-disjoint",
        ":t a time:Instant ; time:intervalBefore :u .",
        ("Order instants with time:before", "intervalBefore", "before"),
    ),
    (
        "interval-empty",
        interval(":i", S1, S1) + ":i a time:ProperInterval .",
        ("a plain time:Interval", "ProperInterval", "Interval"),
        ("Correct the instants", f"{S1} ] .", f"{S2} ] ."),
    ),
    (
        "interval-inverted",
        interval(":i", S2, S1),
        ("swap the two instants", interval(":i", S2, S1), interval(":i", S1, S2)),
    ),
    (
        "literal-description",
        ':i time:hasDuration "P1D"^^xsd:duration .',
        ("with time:hasXSDDuration", "hasDuration", "hasXSDDuration"),
    ),
    (
        "literal-instant",
        f":i time:hasBeginning {S1} .",
        ("as a node", S1, f"[ time:inXSDDateTimeStamp {S1} ]"),
    ),
    (
        "time-conflict",
        f":t time:inXSDDateTimeStamp {S1}, {S2} .",
        ("Keep one value", f", {S2}", ""),
        ("its own identifier", ",", ". :u time:inXSDDateTimeStamp"),
    ),
    (
        "stamp-datatype",
        ":t time:inXSDDateTimeStamp T1 .",
        ("xsd:dateTimeStamp with time:inXSDDateTimeStamp", "T1", S1),
    ),
]
HISTORY = [
    (
        "inverted-period",
        ":a :of :x ; :from D2 ; :until D1 .",
        ("swapped", "D2 ; :until D1", "D1 ; :until D2"),
    ),
    ("unreadable-period", ":a :of :x ; :from D1, D2 .", ("at most one start", ", D2", "")),
    (
        "version-gap",
        ":a :of :x ; :until D2 . :b :of :x ; :from D3 .",
        ("Add the missing version", ":b", ":c :of :x ; :from D2 ; :until D3 . :b"),
        ("end the earlier one where the later one starts", "D2", "D3"),
    ),
    (
        "version-overlap",
        ":a :of :x ; :until D3 ; :entered T4 . :b :of :x ; :from D2 ; :entered T5 .",
        ("End the earlier version where the later one starts", "D3", "D2"),
        ("say when it was superseded", "T4", "T4 ; :withdrawn T5"),
    ),
]
VOCABULARY = [
    (
        "owl-inconsistent",
        ":x a prov:Entity, :A, :B . :A owl:disjointWith :B .",
        ("one of the statements", ", :B", ""),
        ("or the axiom", ":A owl:disjointWith :B .", ""),
    ),
    ("ill-formed-name", ':e prov:value "x"@abcdefghi .', ("such as en-GB", "abcdefghi", "en-GB")),
    (
        "undefined-term",
        ":e a prov:Entity ; prov:wasGenratedBy :a .",
        ("Use the standard's term", "Genrated", "Generated"),
        ("a namespace of your own", "prov:wasG", ":wasG"),
    ),
    (
        "wrong-namespace",
        "PREFIX prov: <https://www.w3.org/ns/prov#> :e a prov:Entity .",
        ("Correct the prefix declaration", "https:", "http:"),
    ),
]
REMEDIES = [*PROV, *TIME, *HISTORY, *VOCABULARY]
