"""Turns the Hub client's failures into messages that say what to do."""

from collections.abc import Iterator
from contextlib import contextmanager

from python_steps.errors import BuildError


@contextmanager
def hub_errors(repo: str, revision: str | None, alternative: str) -> Iterator[None]:
    """`alternative` tells how to use a local copy instead."""
    from httpx2 import TransportError
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError as error:
        raise BuildError(
            f"{repo} is gated. Accept its terms on its Hub page and run `hf auth login`, or {alternative}."
        ) from error
    except errors.RevisionNotFoundError as error:
        raise BuildError(f"{repo} has no revision {revision}. Pin one that exists, or {alternative}.") from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise BuildError(
            f"The Hub has no {repo}. Check the name, run `hf auth login` if it is private, or {alternative}."
        ) from error
    except errors.HfHubHTTPError as error:
        raise BuildError(
            f"The Hub answered {error.response.status_code} for {repo}. Try again later, or {alternative}."
        ) from error
    except (TransportError, errors.OfflineModeIsEnabled, errors.LocalEntryNotFoundError) as error:
        raise BuildError(
            f"The Hub cannot be reached for {repo}. Check the network, HF_ENDPOINT and HF_HUB_OFFLINE, "
            f"or {alternative}. Finished downloads are kept."
        ) from error
