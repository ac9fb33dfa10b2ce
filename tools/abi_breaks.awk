# Filters a report of `abidiff --leaf-changes-only` down to what would break a program. `growing`
# lists the structs that may gain fields, between spaces. A line that is not known to be safe is kept.
/^(Leaf changes|Changed leaf types|Removed\/Changed\/Added [a-z]+) summary:/ || /^$/ { next }

/^'(struct|enum) [a-z0-9_]+' changed:$/ {
  subject = $0
  name = substr($2, 1, length($2) - 1)
  may_grow = $1 == "'enum" || index(growing, " " name " ")
  is_insertion = 0
  next
}
/^[^ ]/ { subject = ""; may_grow = is_insertion = 0 }
/^  [^ ]/ { is_insertion = may_grow && /^  [0-9]+ (data member|enumerator) insertions?:$/ }
is_insertion || /^  type size hasn't changed$/ || (may_grow && /^  type size changed /) { next }

{
  if (subject != "") print subject
  subject = ""
  print
}
