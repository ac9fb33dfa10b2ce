# Joins the files that it is given, with what they include, into the one called `title`.
# It relies on clang-format's layout, in which only file-scope code starts in the first column.

function fail(message) {
  print "amalgamate: " message >"/dev/stderr"
  exit 1
}

# Makes what one file shares with another static. A function's definition inherits that.
function privately(path, line) {
  if (path !~ /^src\// || path ~ /_kernel\.h$/)
    return line
  if (path ~ /\.c$/)
    return line ~ /^const [^(]*=/ ? "MYR_PRIVATE_DATA " line : line
  if (sub(/^extern /, "MYR_PRIVATE_DATA ", line) || sub(/^MYR_PRIVATE_API /, "static ", line))
    return line
  if (line ~ /^([a-z][^=]*[ *]myr_[a-z0-9_]*\(|myr_[a-z_]*_fn myr_)/ && line !~ /^(static|typedef) /)
    return "static " line
  return line
}

function include(name,    path) {
  if (name ~ /^myriad\// && title == "myriad.c")
    return
  path = (name ~ /^myriad\// ? "include/" : "src/") name
  if (path ~ /_kernel\.h$/) { # one source file includes it for each set, and the rest share those
    if (!(path in owner))
      owner[path] = source
    if (owner[path] != source)
      return
  }
  if (!(path in is_guarded))
    copy(path)
}

function note_macro(path, line,    words) {
  split(line, words, /[ (]/)
  if (words[2] == "SIMD_KERNEL_FILE")
    kernel = substr(words[3], 2, length(words[3]) - 2)
  else if (path ~ /(\.c|_kernel\.h)$/)
    own_macros[++own_macro_count] = words[2]
  else if (words[2] ~ /_H$/)
    is_guarded[path] = 1
}

function copy(path,    line, status, quoted) {
  if (path !~ /^tools\//)
    print "\n/* ==== " path " ==== */\n"
  while ((status = (getline line <path)) > 0) {
    sub(/\r$/, "", line)
    if (line ~ /^#define /)
      note_macro(path, line)
    if (line == "#include SIMD_KERNEL_FILE")
      include(kernel)
    else if (line ~ /^#include "[a-z]+\// && split(line, quoted, "\""))
      include(quoted[2])
    else
      print privately(path, line)
  }
  if (status < 0)
    fail("cannot read " path)
  close(path)
}

function print_licence(    line) {
  print "/* " title ": the core of Myriad, written by ./dev amalgamate. Edit the sources, not this.\n *"
  while ((getline line <"LICENSE") > 0) {
    sub(/\r$/, "", line)
    print " *" (line == "" ? "" : " " line)
  }
  print " */"
}

BEGIN {
  print_licence()
  for (i = 1; i < ARGC; i++) {
    copy(source = ARGV[i])
    for (; own_macro_count; own_macro_count--)
      print "#undef " own_macros[own_macro_count]
  }
}
