"""Histories, each with its errors' rules or, if it has none, its verdict."""

OVERLAP, GAP = "version-overlap", "version-gap"
INVERTED, UNREADABLE = "inverted-period", "unreadable-period"
VALID, UNDECIDED = "valid", "inconclusive"


def pair(end, start):
    return f":a :of :x ; :until {end} . :b :of :x ; :from {start} ."


def at(text):
    return f'"2024-{text}"^^xsd:dateTime'


def during(node, **bounds):
    parts = (f"time:has{side} [ time:inXSDDate {day} ]" for side, day in bounds.items())
    return f"{node} prov:specializationOf :x ; time:hasTime [ {' ; '.join(parts)} ] ."


TIMES = {
    "one instant in two zones": (pair("T3", at("03-01T02:00:00+02:00")), VALID),
    "one clock reading in two zones": (pair("T3", at("03-01T00:00:00+02:00")), OVERLAP),
    "midnight": (pair(at("02-29T24:00:00Z"), "T3"), VALID),
    "a microsecond": (pair("T3", at("03-01T00:00:00.000001Z")), GAP),
    "a date and a zoneless time": (pair("D3", at("03-01T00:00:00")), VALID),
    "a date and a zoned time": (pair("D3", "T3"), UNDECIDED),
    "a gap in every zone": (pair("D3", at("03-01T14:00:01Z")), GAP),
    "a gap in all zones but one": (pair("D3", at("03-01T14:00:00Z")), UNDECIDED),
    "a year and a month": (pair('"2024"^^xsd:gYear', '"2024-01"^^xsd:gYearMonth'), VALID),
    "years before the era": (pair('"-0044"^^xsd:gYear', '"-0100"^^xsd:gYear'), OVERLAP),
    "plain strings": (pair('"2024-03-01"', '"2024-02-01"'), OVERLAP),
    "words": (pair('"spring"', '"spring"'), UNDECIDED),
    "numbers": (pair(2024, 2024), UNDECIDED),
    "a day without hyphens": (pair('"20240301"', '"20240301"'), UNDECIDED),
    "an instant": (pair("D3", "[ time:inXSDDate D3 ]"), VALID),
    "an instant with a date and a stamp": (
        pair(
            at("03-01T09:00:00Z"),
            f"[ time:inXSDDate D3 ; time:inXSDDateTime {at('03-01T09:00:00Z')} ]",
        ),
        VALID,
    ),
    "an instant with two dates": (pair("D3", "[ time:inXSDDate D3, D4 ]"), UNREADABLE),
    "an untimed instant": (pair(":then", ":then"), UNDECIDED),
    "one start in two spellings": (pair("T3", f"T3, {at('03-01T01:00:00+01:00')}"), VALID),
    "two starts in most zones": (pair("T3", "T3, D3"), UNDECIDED),
    "two ends": (pair("D3, D4", "D3"), UNREADABLE),
}
ILL_TYPED = {
    "a date typed as a time": (pair('"2024-03-01"^^xsd:dateTime', "T3"), UNREADABLE),
    "a thirteenth month": (pair('"2024-13"^^xsd:gYearMonth', "D3"), UNREADABLE),
}
VERSIONS = {
    "no period": (pair("D3", "D3") + ":c :of :x .", UNDECIDED),
    "no period at all": (":c :of :x .", UNDECIDED),
    "no thing": (pair("D3", "D3") + ":c :from D1 .", UNDECIDED),
    "no thing, inverted": (":c :from D2 ; :until D1 .", INVERTED),
    "a gap that an undated version may fill": (pair("D2", "D3") + ":c :of :x .", UNDECIDED),
    "an overlap beside an undated version": (pair("D4", "D3") + ":c :of :x .", OVERLAP),
    "no valid time": (pair("D3", "D3") + ":c :of :x ; :entered T1 .", UNDECIDED),
    "no transaction time": (pair("D4", "D3") + ":a :entered T1 ; :withdrawn T2 .", UNDECIDED),
    "nothing superseded": (pair("D4", "D3") + ":a :entered T1 .", OVERLAP),
    "two things": (pair("D3", "D3") + ":a :of :y . :c :of :y ; :from D2 .", OVERLAP),
    "blank nodes": (
        "[] :of _:x ; :until D3 . [] :of _:x ; :from D2 . [] :of [] ; :from D1 .",
        OVERLAP,
    ),
    "a literal key": ('[] :of "tea" ; :until D2 . [] :of "tea" ; :from D3 .', GAP),
    "an inverse": (":has owl:inverseOf :of . :x :has [ :until D2 ], [ :from D3 ] .", GAP),
    "a chain": (
        ":of owl:propertyChainAxiom ( :line :item ) ."
        "[] :line [ :item :x ] ; :until D2 . [] :line [ :item :x ] ; :from D3 .",
        GAP,
    ),
    "one version with two names": (
        ":a :of :x ; :from D1 ; owl:sameAs :b . :b :of :x ; :from D1 .",
        VALID,
    ),
    "a key": (
        ":code a owl:InverseFunctionalProperty ."
        "[] :of [ :code 1 ] ; :from D1 . [] :of [ :code 1 ] ; :from D2 .",
        OVERLAP,
    ),
    "versions of two things that specialize one": (
        ":x prov:generalizationOf [ :of :price ; :from D1 ], [ :of :name ; :from D1 ] .",
        VALID,
    ),
    "a version and a specialization": (
        ":x prov:generalizationOf [ :of :price ; :from D1 ], [ :from D1 ] .",
        OVERLAP,
    ),
    "undated specializations": (pair("D3", "D3") + ":c prov:specializationOf :y .", VALID),
    "one undated specialization": (
        during(":a", End="D3") + ":c prov:specializationOf :x .",
        UNDECIDED,
    ),
    "two intervals": (
        during(":a", End="D2")
        + during(":b", Beginning="D2", End="D3")
        + during(":a", Beginning="D3"),
        VALID,
    ),
    "an end by a duration": (
        ":a :of :x ; time:hasTime [ time:hasBeginning [ time:inXSDDate D1 ] ; "
        'time:hasXSDDuration "P1M"^^xsd:duration ] .'
        ":b :of :x ; :from D2 .",
        UNDECIDED,
    ),
    "a start by a relation": (
        ":a :of :x ; time:hasTime :i . :i time:hasEnd [ time:inXSDDate D2 ] ; "
        "time:intervalMeets :j ."
        ":b :of :x ; time:hasTime :j . :j time:hasEnd [ time:inXSDDate D3 ] .",
        UNDECIDED,
    ),
    "an untimed invalidation": (
        ":x prov:generalizationOf [ prov:generatedAtTime T1 ; "
        "prov:wasInvalidatedBy :edit ], [ prov:generatedAtTime T2 ] .",
        UNDECIDED,
    ),
    "an untimed generation": (
        ":x prov:generalizationOf [ prov:invalidatedAtTime T1 ], "
        "[ prov:wasGeneratedBy :edit ; prov:invalidatedAtTime T2 ] .",
        UNDECIDED,
    ),
    "PROV's terms as valid time": (
        "prov:generatedAtTime rdfs:subPropertyOf :from . "
        "prov:invalidatedAtTime rdfs:subPropertyOf :until ."
        "[] :of :x ; prov:invalidatedAtTime T1 . [] :of :x ; prov:generatedAtTime T2 .",
        GAP,
    ),
}
GRAPHS = {
    "a fault in one graph": (f":g {{ {pair('D2', 'D3')} }}", GAP),
    "a gap that another graph fills": (
        f":g {{ {pair('D2', 'D3')} }} :h {{ :c :of :x ; :from D2 ; :until D3 }}",
        UNDECIDED,
    ),
    "an overlap across graphs": (
        ":g { :a :of _:x ; :from D1 } :h { :b :of _:x ; :from D2 }",
        UNDECIDED,
    ),
    "periods in another graph": (
        ":g { :a :of :x . :b :of :x } :h { :a :until D2 . :b :from D2 }",
        VALID,
    ),
    "graphs as versions": (
        ":g { :g :of :x ; :from D1 ; :p 1 } :h { :h :of :x ; :from D2 }",
        OVERLAP,
    ),
    "dated graphs that meet": (
        ":g :until D2 . :h :from D2 . :g { :x :p 1, 2 } :h { :x :p 3 }",
        VALID,
    ),
    "dated graphs that overlap": (
        ":g { :g :until D3 . :x :p 1 } :h { :h :from D2 . :x :p 3 }",
        OVERLAP,
    ),
    "dated graphs on other properties": (
        ":g :from D1 . :h :from D2 . :g { :x a :C ; :p 1 } :h { :x a :C ; :q 3 }",
        VALID,
    ),
    "one undated graph": (":g :from D1 . :g { :x :p 1 } :h { :x :p 3 }", UNDECIDED),
    "an undated graph on other things": (":g :from D1 . :g { :x :p 1 } :h { :y :p 3 }", VALID),
    "dated graphs on two names": (
        ":x owl:sameAs :y . :g :from D1 . :h :from D2 . :g { :x :p 1 } :h { :y :p 3 }",
        OVERLAP,
    ),
    "graphs that were only generated": (
        ":g prov:generatedAtTime T1 . :h prov:generatedAtTime T2 . :g { :x :p 1 } :h { :x :p 3 }",
        UNDECIDED,
    ),
    "graphs as snapshots": (
        ":g prov:generatedAtTime T1 ; prov:invalidatedAtTime T2 . :h prov:generatedAtTime T3 ."
        ":g { :x :p 1 } :h { :x :p 3 }",
        GAP,
    ),
    "graphs as beliefs": (
        ":g :entered T1 ; :withdrawn T2 . :h :entered T2 . :g { :a :of :x ; :from D1 }"
        ":h { :a :of :x ; :from D1 ; :until D3 . :b :of :x ; :from D3 }",
        VALID,
    ),
    "graphs believed together": (
        ":g :entered T1 . :h :entered T2 . :g { :a :of :x ; :from D1 } :h { :b :of :x ; :from D3 }",
        OVERLAP,
    ),
}
ANNOTATIONS = {
    "that meet": (":x :p 1 {| :until D2 |}, 2 {| :from D2 |} ; :q 1 {| :from D1 |} .", VALID),
    "with a gap": ("<< :x :p 1 >> :until D2 . << :x :p 2 >> :from D3 .", GAP),
    "with a source": (":x :p 1 {| :until D2 |} {| :source :s |}, 2 {| :from D2 |} .", VALID),
    "one undated": (":x :p 1 {| :until D2 |}, 2 {| :source :s |} .", UNDECIDED),
    "of their own things": (":x :p 1 {| :of :a ; :from D1 |}, 2 {| :of :b ; :from D1 |} .", VALID),
    "on equivalent properties": (
        ":p owl:equivalentProperty :q . :x :p 1 {| :from D1 |} ; :q 2 {| :from D2 |} .",
        OVERLAP,
    ),
    "on two names": (":x owl:sameAs :y ; :p 1 {| :from D1 |} . :y :p 2 {| :from D2 |} .", OVERLAP),
    "of provenance": (
        pair("D3", "D3")
        + ":y :p 1 {| prov:generatedAtTime T1 |}, 2 {| prov:generatedAtTime T2 |} .",
        VALID,
    ),
    "in dated graphs": (
        ":g :withdrawn T2 . :h :entered T2 . :g { :x :p 1 {| :from D1 |} }"
        ":h { :x :p 1 {| :until D3 |}, 2 {| :from D3 |} }",
        VALID,
    ),
}
