"""`ood list`."""

from collections import defaultdict

from ood_runner import terminal
from ood_runner.report.summary import plain_table
from ood_runner.runs.catalogue import descriptions, fitting_settings, options


def show_catalogue() -> None:
    methods, data = descriptions("method"), descriptions("data")
    for group, described in (("method", methods), ("data", data)):
        table = plain_table(f"{group}=", "")
        for name, about in described.items():
            table.add_row(name, about["summary"])
        terminal.out.print(table, "")

    users = defaultdict(list)
    for name, about in data.items():
        for setting in about["settings"]:
            fitting = [m for m in methods if setting in fitting_settings(methods[m], about)]
            users[setting, ", ".join(fitting)].append(
                name + "*" * (setting != about["settings"][0])
            )
    table = plain_table("setting", "data sets", "methods that fit")
    table.leading = 1
    for (setting, fitting_names), names in sorted(users.items()):
        table.add_row(setting, ", ".join(names), fitting_names)
    terminal.out.print(table)
    terminal.out.print("* not the data set's default: add data.setting=\n")
    for group in ("model", "post", "search", "budget", "trainer", "logger"):
        terminal.out.print(f"{group}= {', '.join(options(group))}")
