# press_tab.zsh SHELL SETUP LINE...
# Types each line and a Tab into an interactive shell on a terminal, and prints what the line has become.
zmodload zsh/zpty
zpty shell $1
zpty -w shell "$2; echo ready-\$((6 * 7))"
zpty -r shell seen '*ready-42*' || exit
for line in "${@[3,-1]}"; do
  # Ctrl-A and Ctrl-E wrap the line in an echo, so nothing is run.
  zpty -w shell "$line"$'\t\C-a'"echo @\$((6 * 7))' "$'\C-e'" '@\$((6 * 9))"
  zpty -r shell seen '*@42 *@54*' || exit
  print -r -- ${=${${seen##*@42 }%%@54*}}
done
zpty -d shell
