"""The default scenarios. None states an answer: the judge derives each from the writes.

Times are days from the history's origin, so negative ones are past. A scenario that is not about
remainders leaves few, so that one fault does not fail every gate.
"""
