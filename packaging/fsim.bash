# Bash completion for fsim. Commands and options come from its --help, so they are those of the installed version.

_fsim() {
  local program=$1 word=$2 before=$3 words
  COMPREPLY=()
  if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
    words=$("$program" --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\).*/\1/p')
  elif [[ $word == -* && " ${COMP_WORDS[*]:0:COMP_CWORD} " != *" -- "* ]]; then
    words=$("$program" "${COMP_WORDS[@]:1:COMP_CWORD > 1}" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , '\n')
  elif [[ $before == = && ${COMP_WORDS[COMP_CWORD - 2]} == device ]]; then
    words=$("$program" devices 2>/dev/null | sed -n '2,/^$/s/ .*//p')
  else
    return 0
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _fsim fsim
