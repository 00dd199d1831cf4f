#compdef scriptella

local -a general=(
  '*-D-[set a property]:name=value'
  '(-)'{-h,--help}'[show the help]'
  '(-)'{-v,--version}'[show the version]'
  {-q,--quiet}'[print only warnings and errors]'
  {-d,--debug}'[also print each element and statement]'
  '--dry-run[run on the real inputs and keep nothing]'
  '--progress=-[print progress lines]::interval:(10s 30s 5m)'
  '--report=-[write the execution report]:file:_files'
  '--no-stat[collect and print no statistics]'
  '--no-jmx[does nothing]'
)

case ${words[(r)(copy|flatten|execute-sql)]} in
  copy)
    _arguments -S $general \
      '--table=[the table or collection]:name' \
      '--query=[what to read]:SQL, JSON path or filter' \
      '(--replace --key)--append[add the rows to a table that exists]' \
      '(--append --key)--replace[drop a table that exists and make it anew]' \
      '(--append --replace)--key=[insert and update by these columns]:columns' \
      '--flatten[make a column of each nested field]' \
      '--from=[the format of standard input]:format:(json jsonl csv tsv)' \
      '--to=[the format of standard output]:format:(json jsonl csv tsv)' \
      '*--in=[a connection property of the source]:name=value' \
      '*--out=[a connection property of the target]:name=value' \
      '--print-job[write the job and copy nothing]' \
      '1:command:(copy)' '2:source:_files' '3:target:_files'
    ;;
  flatten)
    _arguments -S $general \
      '--path=[the array that holds the records]:path' \
      '--format=[the format of the input]:format:(json jsonl stream)' \
      '--delim=[the character between values]:character' \
      '--separator=[the text between the parts of a name]:text' \
      '--max-fields=[the most columns]:number' \
      '1:command:(flatten)' '2:input:_files' '3:output:_files'
    ;;
  execute-sql)
    _arguments -S $general \
      '--url=[the database]:URL' \
      '--user=[the user]:name' \
      '--password=[the password]:text' \
      '--driver=[the driver]:driver:(sqlite postgresql)' \
      '--no-substitution[leave the text of the file alone]' \
      '1:command:(execute-sql)' '2:SQL file:_files'
    ;;
  *)
    _arguments -S $general \
      '--check[load the jobs without running them]' \
      {-t,--template}'[write a starter job]' \
      '1: :_alternative "commands:command:(copy flatten execute-sql)" "files:job:_files -g \*.xml"' \
      '*:job:_files -g "*.xml"'
    ;;
esac
