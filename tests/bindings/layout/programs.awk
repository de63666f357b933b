# Reads libmqm-default's values, then libmqm-sys's declarations, and writes the lines that show
# each of them in Rust and in C.
function both(rust, c) {
    print rust >(work "/lines.rs")
    print c >(work "/lines.h")
}

BEGIN { print "{" >(work "/lines.rs") }
END { print "}" >(work "/lines.rs") }

NR == FNR {
    if (/^ *pub const/) {
        name = $3; sub(/:/, "", name)
        type = $4; sub(/.*::/, "", type)
        typeOf[name] = type
    } else if (/0x|b'/) {
        sub(/^.*>\(\[/, ""); sub(/\]\)$/, "")
        bytes[name] = bytes[name] $0
    }
    next
}

/^pub const/ {
    name = $3; sub(/:/, "", name)
    shown = $4 ~ /^&/ ? "STRING" : "NUMBER"
    both(name ".show(\"" name "\");", "#ifdef " name "\n" shown "(" name ")\n#endif")
}

/^pub struct/ {
    type = $3
    both("size::<" type ">(\"" type "\");", "SIZE(" type ")")
    for (name in typeOf)
        if (typeOf[name] == type)
            both("hex(\"" name "\", &[" bytes[name] "]);", "INITIAL(" type ", " name ")")
}

/^ +pub [A-Za-z0-9]+:/ {
    name = $2; sub(/:/, "", name)
    both("member!(" type ", " name ");", "MEMBER(" type ", " name ")")
}
