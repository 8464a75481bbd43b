"""Random CEL expressions, and objects for them to read. A seed fixes both.

An expression grows from templates, in which <type> stands for another expression of that type.
Go walks a map in random order, so no template depends on the order of one.
"""

import json
import random
import re

INTS = [0, 1, -1, 2, 3, 7, 255, 1000, -42, 2**31, 2**53 + 1, 2**63 - 1, -(2**63)]
DOUBLES = [0.5, -1.5, 2.25, 0.1, 1e-5, 123456.789, 1e21, -1e300]
WORDS = ["", "a", "b", "ab", "A", "é", "日本", "😀", " ", "\n", ":", "/", "-", ".", "1", "07", "v1"]
KEYS = ["a", "b", "c"]

# Texts for the parsers: one choice from each row, joined, and sometimes damaged.
TEXTS = {
    "quantity": [
        ["", "", "", "-", "+"],
        ["0", "1", "15", "007", "999", "1024", "123456789012", "9223372036854775807", ""],
        ["", "", "", ".", ".0", ".5", ".001", ".0000000001"],
        ["", "n", "u", "m", "k", "M", "G", "E", "Ki", "Mi", "Gi", "Ti", "Ei", "e3", "E-2", "e20"],
    ],
    "url": [
        ["https://", "HTTP://", "git+ssh://", "file:", "//", "/", "a:", ""],
        ["", "", "", "u@", "u:p%41@", "a@b@"],
        ["example.com", "A.b", "[::1]", "[fe80::1%25en0]", "é.fr", "%C3%A9", "10.0.0.1", ""],
        ["", "", ":80", ":"],
        ["", "/", "/a b", "/a%2Fb", "/é", "/a;b=(c)", "//x", "/[x]*"],
        ["", "", "?", "?a=1&b=2&a=%33", "?a+b=c+d&&=e", "?a=1;b=2&c", "?a=%zz&b"],
        ["", "", "", "#", "#f", "#a%20b?"],
    ],
    "ip": [
        ["10.1.2.", "127.0.0.", "224.0.0.", "169.254.0.", "255.255.255.", "0.0.0.", "::", "::1:"]
        + ["fe80::", "FF12::", "2001:db8:0:0:1:0:0:", "1:0:2:3:4:5:6:", "::ffff:1:", "::1.2.3."],
        ["0", "1", "1", "255", "255", "01", "a"],
    ],
    "prefix": [["/"], ["0", "1", "8", "12", "24", "32", "64", "127", "128"]],
    "semver": [
        ["", "", "", "", "v"],
        ["1.2.3", "1.2.3", "1.2.3", "1.10.0", "0.0.0", "2.0.0", "1.02.3", "1.2", "01"],
        ["", "", "-rc.1", "-rc.10", "-rc", "-1", "-a-b.0", "-01"],
        ["", "", "+build.01", "+a-b"],
    ],
    "duration": [
        ["", "", "-", "+"],
        ["1h", "0.5h", "90m", "2562047h", "", ""],
        ["30m", "1.25s", ".1ms", "7us", "3µs", "1ns", "0s", "0"],
    ],
    "timestamp": [
        ["2024", "1999", "1969", "1890", "0001", "2040", "2500", "9999"],
        ["-01-01", "-02-29", "-03-31", "-04-07", "-10-27", "-11-03", "-12-31"],
        ["T00:00:00", "T00:59:59", "T01:30:00", "T09:00:01", "T15:45:00", "T23:59:59"],
        ["", "", ".5", ".000000001", ".120"],
        ["Z", "Z", "+02:00", "-09:30"],
    ],
    "zone": [
        ["UTC", "Europe/Berlin", "Europe/Dublin", "America/New_York", "America/Nuuk", "-08:00"]
        + ["Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Auckland", "Etc/GMT+5", "+05:45"]
    ],
    "name": [
        ["", "", "", "example.com/", "A/"],
        ["a", "web", "0", "My", "a" * 62, "a." * 126],
        ["", "-1", ".b", "_c", "-"],
    ],
}
DAMAGE = " %/.:-+0a_,T"

ATOMS = (
    r"a b A é 1 : - . \. \d \D \w \W \s \S \b \B ^ $ \A \z [ab] [^a] [a-c\d] [^\W1] [\s\S] [^\S\n]"
    r" []a] [a-] [\d-a] [[:alpha:]] [[:^lower:]] \pL \p{Lu} \PN \p{Han} \x61 \x{e9} \141 \Qa.\E"
    r" \n \v { } ] \_"
).split()
BAD_ATOMS = r"( ) [ \ \1 \Z \h (?=a) (?<!a) (?>a) [b-a] \p{Nope} * {2} (?-) (?P<>a)".split()
REPEATS = ["", "", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{2,}", "{,2}"]
GROUPS = ["(", "(?:", "(?i:", "(?P<n>", "(?s-i:"]
FLAGS = ["", "", "", "(?i)", "(?m)", "(?s)", "(?U)"]

FORMATS = (
    "dns1123Label dns1123Subdomain dns1035Label dns1123LabelPrefix dns1123SubdomainPrefix"
    " dns1035LabelPrefix qualifiedName labelValue"
).split()
PARTS = "FullYear Month DayOfYear DayOfMonth Date DayOfWeek Hours Minutes Seconds Milliseconds"
ADDRESS_KINDS = "Unspecified Loopback LinkLocalUnicast LinkLocalMulticast GlobalUnicast"

LEAVES = {
    "bool": ["true", "false", "object.spec.flag", "has(object.spec.any.a)"],
    "int": ["<an_int>", "<small>", "<small>", "object.spec.count"],
    "uint": ["0u", "1u", "10u", "18446744073709551615u"],
    "double": ["<a_double>", "2.0", "double('inf')", "object.spec.ratio"],
    "string": ["<a_string>", "object.spec.text"],
    "ints": ["[<small>, <small>, <small>]", "[<small>]", "object.spec.numbers"],
    "strings": ["[<a_string>, <a_string>]", "object.spec.words"],
    "map": ["{'a': <small>, 'b': <small>}", "object.spec.table"],
    "optional": ["object.spec.table.?<key>", "object.spec.numbers[?<small>]"],
    "any": ["object.spec.any", "object.spec.other", "object.spec.absent"],
    "duration": ["duration(object.spec.duration)", "duration(<duration_text> + '')"],
    "timestamp": ["timestamp(object.spec.timestamp)", "timestamp(<timestamp_text> + '')"],
    "quantity": ["quantity(object.spec.quantity)", "quantity(<quantity_text>)"],
}

BRANCHES = {
    "bool": [
        *["(<bool> && <bool>)", "(<bool> || <bool> || <bool>)", "!<bool>", "(<any> || <bool>)"],
        *["(<int> <relation> <int>)", "(<string> <relation> <string>)", "(<any> <relation> <any>)"],
        *["(dyn(<int>) <relation> <double>)", "(dyn(<uint>) <relation> <int>)"],
        *["(<timestamp> <relation> <timestamp>)", "(<duration> <relation> <duration>)"],
        *["(<int> in <ints>)", "(<string> in <map>)", "(<any> in <any>)", "(<map> == <map>)"],
        *["<ints>.all(x, <int> / x > 0)", "<ints>.exists(i, x, x % i == <small>)"],
        *["<ints>.exists_one(x, x > <int>)", "<map>.all(k, v, v > <small> || k == <string>)"],
        *["<string>.contains(<string>)", "<string>.startsWith(<string>)", "<ints>.isSorted()"],
        *["<string>.endsWith(<string>)", "<optional>.hasValue()", "has(<any>.<key>.<key>)"],
        *["sets.contains(<ints>, <ints>)", "sets.intersects(<strings>, <strings>)"],
        *["sets.equivalent(<ints>, <ints>)", "<string>.matches(<pattern> + '')"],
        *["<quantity>.isInteger()", "(<quantity> == quantity(<quantity_text>))", "(type(<any>) == type(<any>))"],
    ],
    "int": [
        *["(<int> <operator> <int>)", "(<int> % <int>)", "-(<int>)", "(<bool> ? <int> : <int>)"],
        *["size(<string>)", "size(<any>)", "<ints>[<small>]", "<map>.<key>", "<ints>.sum()"],
        *["<ints>.min()", "<ints>.max()", "<ints>.lastIndexOf(<int>)", "int(dyn(<double>) + 0.0)"],
        *["<string>.indexOf(<string>)", "<string>.indexOf(<string>, <small>)", "int(<any>)"],
        *["<string>.lastIndexOf(<string>)", "<string>.lastIndexOf(<string>, <small>)"],
        *["<optional>.orValue(<int>)", "<optional>.value()", "int(<timestamp>)"],
        *["<timestamp>.get<part>(<zone_text>)", "<timestamp>.get<part>()", "sign(<quantity>)"],
        *["<duration>.getMinutes()", "<quantity>.compareTo(<quantity>)", "<quantity>.asInteger()"],
    ],
    "uint": ["(<uint> <operator> <uint>)", "(<uint> % <uint>)", "uint(<int> + 0)", "uint(<any>)"],
    "double": [
        *["(<double> <operator> <double>)", "-(<double>)", "double(<int>)", "double(<any>)"],
        "<quantity>.asApproximateFloat()",
    ],
    "string": [
        *["(<string> + <string>)", "string(<int>)", "string(<double>)", "string(<any>)"],
        *["string(<timestamp>)", "string(<duration>)", "string(bytes(<string>))"],
        *["<string>.charAt(<small>)", "<string>.substring(<small>)", "<string>.trim()"],
        *["<string>.substring(<small>, <small>)", "<string>.lowerAscii()", "<string>.upperAscii()"],
        *["<string>.replace(<string>, <string>)", "<string>.replace(<string>, 'x', <small>)"],
        *["<strings>.join(<string>)", "strings.quote(<string>)", "<string>.find(<pattern> + '')"],
        *["'%s|%d|%x'.format([<any>, <int>, <string>])", "'%.2f %e'.format([<double>, <double>])"],
    ],
    "ints": [
        *["(<ints> + <ints>)", "<ints>.map(x, x * <int>)", "<ints>.filter(x, x > <small>)"],
        *["<strings>.transformList(i, s, i != <small>, size(s))", "[?<typed_optional>]"],
    ],
    "strings": [
        *["<string>.split(<string>)", "<string>.split(<string>, <small>)"],
        *["<string>.findAll(<pattern> + '')", "<ints>.map(x, x > 0, string(x))"],
    ],
    "map": [
        *["<map>.transformMap(k, v, v + <int>)", "{?<string>: <typed_optional>}"],
        "<ints>.transformMapEntry(i, x, {string(x): i})",
    ],
    "optional": [
        *["<optional>.or(<optional>)", "<optional>.optMap(x, x + <int>)", "<ints>.last()"],
        *["optional.ofNonZeroValue(<int>)", "<optional>.optFlatMap(x, <ints>[?x])"],
    ],
    "any": [
        *["<any>.<key>", "<any>[<small>]", "<any>[<any>]", "<any>.?<key>.<key>.orValue(<any>)"],
        *["<any>[?<any>].orValue(<any>)", "(<any> <operator> <any>)", "dyn(<int>)", "dyn(<ints>)"],
        *["dyn(<string>)", "dyn(<double>)", "dyn(<map>)", "(<any> ? <any> : <any>)"],
    ],
    "duration": ["(<duration> + <duration>)", "(<timestamp> - <timestamp>)"],
    "timestamp": ["(<timestamp> + <duration>)", "(<timestamp> - <duration>)"],
    "quantity": ["<quantity>.add(<quantity>)", "<quantity>.sub(<quantity>)", "<quantity>.add(7)"],
}

# Whole expressions, each of which tries one parser or many patterns' worth of syntax.
PROBES = [
    "<a_string>.findAll(<pattern> + '')",
    "object.spec.text.findAll(<pattern> + '')",
    "object.spec.text.matches(<pattern> + '')",
    "isQuantity(<quantity_text>)",
    "isURL(<url_text>)",
    "[url(<url_text>)].map(u, [u.getScheme(), u.getHost(), u.getHostname(), u.getPort()])",
    "url(<url_text>).getEscapedPath()",
    "url(<url_text>).getQuery()",
    "[isIP(<ip_text>), isCIDR(<ip_text> + <prefix_text>)]",
    "string(ip(<ip_text>))",
    "ip(<ip_text>).is<address_kind>()",
    "string(cidr(<ip_text> + <prefix_text>).masked())",
    "cidr(<ip_text> + <prefix_text>).containsIP(<ip_text>)",
    "[isSemver(<semver_text>), isSemver(<semver_text>, true)]",
    "semver(<semver_text>, true).compareTo(semver(<semver_text>, true))",
    "format.<format>().validate(<name_text>).orValue([])",
    "format.datetime().validate(<timestamp_text>).hasValue()",
    "format.uri().validate(<url_text>).hasValue()",
]

CHOICES = {
    "relation": ["==", "!=", "<", "<=", ">", ">="],
    "operator": ["+", "-", "*", "/"],
    "small": ["0", "0", "1", "1", "2", "3", "-1"],
    "an_int": [str(number) for number in INTS],
    "a_double": [repr(number) for number in DOUBLES],
    "key": KEYS,
    "part": PARTS.split(),
    "address_kind": ADDRESS_KINDS.split(),
    "format": FORMATS,
}


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def expression(self) -> str:
        if self.random.random() < 0.3:
            return self._fill(self.random.choice(PROBES), 0)
        kind = self.random.choice(["bool", "int", "string", *BRANCHES])
        whole = {"optional": "[?<typed_optional>]", "quantity": "<quantity>.asApproximateFloat()"}
        return self._fill(whole.get(kind, f"<{kind}>"), self.random.randint(1, 3))

    def spec(self) -> dict:
        """What the expressions read as object.spec."""
        pick = self.random.choice
        return {
            "flag": pick([True, False]),
            "count": pick(INTS),
            "ratio": pick(DOUBLES[:6]),
            "text": self._words(6),
            "numbers": [self.random.randint(-2, 4) for _ in range(pick([0, 1, 3, 5]))],
            "words": [self._words(2) for _ in range(pick([0, 1, 3]))],
            "table": {key: self.random.randint(0, 3) for key in KEYS if pick([True, True, False])},
            "any": self._value(3),
            "other": self._value(1),
            **{kind: self._text(kind) for kind in ("duration", "timestamp", "quantity")},
        }

    def _fill(self, template: str, depth: int) -> str:
        return re.sub(r"<(\w+)>", lambda hole: self._grow(hole[1], depth), template)

    def _grow(self, kind: str, depth: int) -> str:
        if kind in CHOICES:
            return self.random.choice(CHOICES[kind])
        if kind == "a_string":
            return literal(self._words(4))
        if kind == "typed_optional":
            # The API server's checker fails on a ?item whose type is dyn.
            return self._grow("optional", depth) + ".optMap(x, x + 0)"
        if kind == "pattern":
            return literal(self.random.choice(FLAGS) + self._pattern(2))
        if kind.endswith("_text"):
            return literal(self._text(kind.removesuffix("_text")))
        templates = BRANCHES[kind] if depth > 0 else LEAVES[kind]
        return self._fill(self.random.choice(templates), depth - self.random.randint(1, 2))

    def _words(self, most: int) -> str:
        return "".join(self.random.choices(WORDS, k=self.random.randint(1, most)))

    def _text(self, kind: str) -> str:
        text = "".join(self.random.choice(row) for row in TEXTS[kind])
        if self.random.random() < 0.9:
            return text
        at = self.random.randint(0, len(text))
        return text[:at] + self.random.choice(DAMAGE) + text[at + self.random.randint(0, 1) :]

    def _pattern(self, depth: int) -> str:
        pieces = []
        for _ in range(self.random.randint(1, 3)):
            luck = self.random.random()
            if luck < 0.2 and depth > 0:
                piece = self.random.choice(GROUPS) + self._pattern(depth - 1) + ")"
            else:
                piece = self.random.choice(BAD_ATOMS if luck > 0.97 else ATOMS)
            pieces.append(piece + self.random.choice(REPEATS))
        return self.random.choice(["", "", "|"]).join(pieces)

    def _value(self, depth: int) -> object:
        luck = self.random.random()
        if depth > 0 and luck < 0.5:
            return {key: self._value(depth - 1) for key in self.random.sample(KEYS, 2)}
        if depth > 0 and luck < 0.65:
            return [self._value(depth - 1) for _ in range(self.random.randint(0, 3))]
        return self.random.choice([None, True, False, 0, 1, 2, -7, 0.5, "a", "b", "12", "1.5", ""])
