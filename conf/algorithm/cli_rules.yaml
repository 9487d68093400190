# The whole `tus mine --rules` process.
label: tus mine --rules
name: cli
command: "{python} -m tus mine {input} {flags} --rules --format csv -o {output}"
answer:
  count: '(?m)^([\d,]+) rules?$'
  of: rules
