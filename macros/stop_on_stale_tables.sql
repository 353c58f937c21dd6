{# The pre-hook of each model that writes to output/. A command can build any selection, which leaves the other tables
   as earlier settings and inputs made them. #}
{% macro stop_on_stale_tables() %}
    {% if execute %}
        {% set reason = outdated_model() or changed_settings() or changed_input() %}
        {% if reason %}
            {% do exceptions.raise_database_error(
                'Nothing is published, since ' ~ reason ~ '. Run the whole `dbt build --target ' ~ target.name
                ~ '` with your --vars. It repeats no work that is cached.'
            ) %}
        {% endif %}
    {% endif %}
{% endmacro %}

{# Everything upstream must have been built from its file as it is, and after all that it reads. #}
{% macro outdated_model() %}
    {% set builds = {} %}
    {% for row in run_query(
        'select node, max(place) as place, max_by(checksum, place) as checksum from ' ~ build_log() ~ ' group by node'
    ) %}
        {% do builds.update({row.node: row}) %}
    {% endfor %}

    {% set upstream = stored_parents(model) %}
    {% for id in upstream %}
        {% set node = graph.nodes[id] %}
        {% if id not in builds or builds[id].checksum != node.checksum.checksum %}
            {{ return(node.name ~ ' has not been built from ' ~ node.original_file_path ~ ' as it is') }}
        {% endif %}
        {% for parent in stored_parents(node) %}
            {% if parent in builds and builds[parent].place > builds[id].place %}
                {{ return(node.name ~ ' is older than ' ~ graph.nodes[parent].name ~ ', which it is built from') }}
            {% elif parent not in upstream %}
                {% do upstream.append(parent) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}

{# The seeds and models that a node reads. An ephemeral model is never built, so its own take its place. #}
{% macro stored_parents(node) %}
    {% set parents = [] %}
    {% set ids = node.depends_on.get('nodes', []) + (built_filters() if node.name == 'filtered_pairs' else []) %}
    {% for id in ids if id.startswith(('model.', 'seed.')) %}
        {% set parent = graph.nodes[id] %}
        {% do parents.extend(stored_parents(parent) if parent.config.materialized == 'ephemeral' else [id]) %}
    {% endfor %}
    {{ return(parents) }}
{% endmacro %}

{# The user's filters as the tables were built. A command without --vars would not know of them. #}
{% macro built_filters() %}
    {% set names = run_query('select unnest(filters) from ' ~ relation_named('settings')).columns[0].values() %}
    {{ return(graph.nodes.values() | selectattr('name', 'in', names) | map(attribute='unique_id') | list) }}
{% endmacro %}

{# A command without --vars takes over those that the tables were built with. #}
{% macro changed_settings() %}
    {% set built = run_query('from ' ~ relation_named('requested_settings'))[0] %}
    {% set before = fromyaml(built.settings_yaml) %}
    {% set now = fromyaml(toyaml(requested_settings(typed_vars() or fromyaml(built.typed_yaml)))) %}
    {% for name, value in now.items() if name != 'database' and (name not in before or before[name] != value) %}
        {{ return('the tables were built with another value of ' ~ name) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}

{# What this command has read counts as current, so that a file which is touched cannot fail a long build. #}
{% macro changed_input() %}
    {% for reader in ['source_files', 'source_rows', 'named_files', 'corrections'] %}
        {% set id = 'model.vdrforge.' ~ reader %}
        {% set changed %}
            select path
            from {{ relation_named('input_files') }}
            where
                reader = '{{ reader }}'
                and changed_at(path) > (select epoch(max(built_at)) from {{ build_log() }} where node = '{{ id }}')
            limit 1
        {% endset %}
        {% for row in (run_query(changed) if id not in selected_resources else []) %}
            {{ return(row.path ~ ' has changed since it was read') }}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}

{# Like ref(), which a hook may use only for its model's own parents. #}
{% macro relation_named(name) %}
    {% set node = graph.nodes['model.vdrforge.' ~ name] %}
    {{ return(api.Relation.create(node.database, node.schema, node.alias)) }}
{% endmacro %}
