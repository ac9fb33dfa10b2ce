# Filters a report of `abidiff --leaf-changes-only` down to what would break a program. `growing`
# lists the structs that may gain fields, between spaces. A line that is not known to be safe is kept.
/^(Leaf changes|Changed leaf types|Removed\/Changed\/Added [a-z]+) summary:/ || /^$/ { next }

/^'(struct|enum) [a-z0-9_]+' changed:$/ {
  subject = $0
  is_enum = $1 == "'enum"
  may_grow = is_enum || index(growing, " " substr($2, 1, length($2) - 1) " ")
  old_bits = is_insertion = 0
  next
}
/^[^ ]/ { subject = ""; may_grow = is_insertion = 0 }
/^  type size hasn't changed$/ { next }

# myr_sized_read takes an older size only if it is less by whole pointers.
may_grow && !is_enum && /^  type size changed from / && $7 > $5 && ($7 - $5) % 64 == 0 {
  old_bits = $5 + 0
  next
}

/^  [^ ]/ {
  is_insertion = may_grow && /^  [0-9]+ (data member|enumerator) insertions?:$/
  if (is_insertion) next
}
# A field in what was padding would be read from older programs, which never set it. So only
# one that is named `unused` may go there.
is_insertion && /^    '[a-z0-9_]+ unused(\[[0-9]+\])?', at offset / { next }
is_insertion && (is_enum || (old_bits && match($0, /at offset [0-9]+/) && substr($0, RSTART + 10) + 0 >= old_bits)) { next }

{
  if (subject != "") print subject
  subject = ""
  print
}
