# Commands and options come from --help, and kinds and platforms from `faultline list`.
_faultline() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed '/^Examples/,$d' | grep -o -- '--[a-z-]\+')
  else
    case $before in
      --platform) choices=$("$1" list platforms | cut -d' ' -f1) ;;
      --fault) choices=$("$1" list faults | grep -x '[a-z-]\+') ;;
      --) choices=$("$1" list workloads | cut -d' ' -f1) ;;
      --set | --vary) choices=$("$1" list keys | sed -n 's/^    \([a-z0-9_.]\+\) .*/\1/p') ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _faultline faultline
