"""What the demo's pages and queries say, in each language of VDR-multilingual."""

from typing import NamedTuple

ORGANISATIONS = [
    *("Alderbrook", "Brightwater", "Calloway", "Dunmore", "Eastvale", "Fairhaven", "Glenrock", "Harborview"),
    *("Ironwood", "Juniper", "Kingsley", "Larkspur", "Marlowe", "Northwind", "Oakridge", "Pinecrest"),
    *("Quarry Hill", "Redfern", "Silverton", "Thornbury", "Upland", "Valemont", "Westbrook", "Yarrow"),
]


class Wording(NamedTuple):
    topics: list[str]
    regions: list[str]
    sentences: list[str]
    questions: list[str]


WORDINGS = {
    "en": Wording(
        [
            *(
                "revenue",
                "water use",
                "energy demand",
                "staff turnover",
                "research spending",
                "freight volume",
            ),
            *(
                "hospital admissions",
                "school enrolment",
                "wheat output",
                "rail traffic",
                "export value",
                "waste",
            ),
        ],
        ["North", "South", "East", "West"],
        [
            "In {year}, {topic} rose by {a}%.",
            "The {region} region reported {b} units.",
            "{name} plans a review in {later}.",
        ],
        [
            "What was the {topic} of {name} in {year}?",
            "How did {topic} change at {name} in {year}?",
            "Which region led {name} in {topic} in {year}?",
            "What does {name} report about {topic} for {year}?",
        ],
    ),
    "fr": Wording(
        ["recettes", "dépenses de recherche", "exportations", "ventes", "émissions", "récoltes de blé"],
        ["Nord", "Sud", "Est", "Ouest"],
        [
            "En {year}, la hausse atteint {a} %.",
            "La région {region} compte {b} unités.",
            "{name} prévoit un bilan en {later}.",
        ],
        [
            "Quelles étaient les {topic} de {name} en {year} ?",
            "Comment ont évolué les {topic} de {name} en {year} ?",
        ],
    ),
    "es": Wording(
        ["ventas", "exportaciones", "emisiones", "cosechas de trigo", "matrículas", "inversiones"],
        ["Norte", "Sur", "Este", "Oeste"],
        [
            "En {year} el aumento fue del {a} %.",
            "La región {region} registró {b} unidades.",
            "{name} prevé una revisión en {later}.",
        ],
        [
            "¿Cuáles fueron las {topic} de {name} en {year}?",
            "¿Cómo cambiaron las {topic} de {name} en {year}?",
        ],
    ),
    "de": Wording(
        ["Umsätze", "Forschungsausgaben", "Ausfuhren", "Emissionen", "Weizenerträge", "Fahrgastzahlen"],
        ["Nord", "Süd", "Ost", "West"],
        [
            "{year} betrug der Zuwachs {a} %.",
            "Die Region {region} meldete {b} Einheiten.",
            "{name} plant eine Prüfung für {later}.",
        ],
        ["Wie hoch waren die {topic} von {name} {year}?", "Wie änderten sich die {topic} von {name} {year}?"],
    ),
    "it": Wording(
        ["vendite", "esportazioni", "emissioni", "spese di ricerca", "iscrizioni", "entrate"],
        ["Nord", "Sud", "Est", "Ovest"],
        [
            "Nel {year} la crescita è stata del {a}%.",
            "La regione {region} conta {b} unità.",
            "{name} prevede una verifica nel {later}.",
        ],
        [
            "Quali erano le {topic} di {name} nel {year}?",
            "Come sono cambiate le {topic} di {name} nel {year}?",
        ],
    ),
}
