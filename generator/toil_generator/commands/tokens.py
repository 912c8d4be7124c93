"""`toil-gen tokens`: prints the token cost of each tool, and enforces the area's budget."""

from toil.registry.area import GeneratedArea
from toil_generator.commands.output import print_line, run_for_each_area
from toil_generator.diagnostics import GeneratorError
from toil_generator.project import Project
from toil_generator.report.tokens import count_area_tokens


def print_token_costs(project: Project, selected_area: str | None) -> int:
    """Print the costs of `selected_area`, or every area of `project`; return the exit status."""

    def print_area_costs(area: str) -> None:
        package = project.get_package_directory(area)
        if not (package / "area.json").is_file():
            raise GeneratorError(f"{area} is not built. Run `toil-gen build {area}`.")
        generated_area = GeneratedArea(package)
        token_counts = count_area_tokens(generated_area)
        total, budget = sum(token_counts.values()), generated_area.info.token_budget
        for tool_name, token_count in token_counts.items():
            print_line(f"{token_count:>7}  {tool_name}")
        print_line(f"{total:>7}  total for {area} (budget: {budget or 'none'})")
        if budget and total > budget:
            raise GeneratorError(
                f"{area} is {total - budget} tokens over its budget of {budget}. "
                "Shorten its tools, or raise `tokenBudget` deliberately."
            )

    return run_for_each_area(project.list_areas(selected_area), print_area_costs)
