"""The facts that the bundled registry and the name itself give about a method."""

from datetime import date

from sota_tracker.records.models import MethodFacts
from sota_tracker.registry.method_names import ParsedName, get_name_parser


def get_registry_facts(name: ParsedName) -> MethodFacts | None:
    """Return the facts of the model's entry, completed by those of its family."""
    if name.base_model and (base := get_registry_facts(name.base_model)):
        parameters = base.parameters or name.base_model.parameters
        return MethodFacts(parameters=parameters, open_weights=base.open_weights)
    family = name.family
    if family is None or name.owner:
        return None
    is_open = family.open_weights
    if is_open == "sized":
        is_open = True if name.size else None
    family_license = family.license if is_open else None
    model = get_name_parser().find_model(name)
    if model is None:
        return MethodFacts(
            organisation=family.organisation, open_weights=is_open, license=family_license
        )
    if model.open_weights is not None:
        is_open = model.open_weights
    return MethodFacts(
        organisation=family.organisation,
        parameters=model.parameters,
        active_parameters=model.active_parameters,
        open_weights=is_open,
        license=model.license or (family_license if is_open else None),
        release_date=None if name.snapshot else model.release_date,
    )


def get_name_facts(name: ParsedName) -> MethodFacts | None:
    snapshot = name.snapshot
    day = None
    if snapshot and snapshot.year and snapshot.day:
        try:
            day = date(snapshot.year, snapshot.month, snapshot.day)
        except ValueError:  # such as February 30
            day = None
    organisation = None if name.family and not name.owner else name.organisation
    if not (organisation or name.parameters or name.active_parameters or day):
        return None
    return MethodFacts(
        organisation=organisation,
        parameters=name.parameters,
        active_parameters=name.active_parameters,
        release_date=day,
    )
