# shellcheck shell=bash
# Completion for bash. The options come from `--help`, so they are those of the installed program.

_scriptella() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' each choices=''
  for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $each in copy | flatten | execute-sql) command=${command:-$each} ;; esac
  done
  # bash makes three words of `--to=csv`.
  if [[ $word == = ]]; then
    word=''
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  case $previous in
    --from | --to) choices='json jsonl csv tsv' ;;
    --format) choices='json jsonl stream' ;;
    --driver) choices='sqlite postgresql' ;;
    *)
      if [[ $word == -* ]]; then
        # Without a command, the help has the jobs' paragraph, each command's, and then the general options.
        choices=$("$1" ${command:+"$command"} --help | awk -v RS= -v all="$command" 'all || NR == 1 || /^General/' |
          sed -nE 's/^  (-., |    )(--[a-z-]+=?).*/\2/p')
      elif [[ -z $command ]]; then
        choices='copy flatten execute-sql'
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
  if [[ $word != -* && ! $previous =~ ^--(from|to|format|driver)$ ]]; then
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
  if [[ ${COMPREPLY[*]} == --*= ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}

complete -o filenames -F _scriptella scriptella
