/* Loads a ValidatingAdmissionPolicy and its bindings, as they are written for Kubernetes. */
#include "doc/path.h"
#include "policy/load/loader.h"

static void load_param_kind(pq_draft *draft, const pq_value *node)
{
    pq_reader *reader = &draft->document->reader;
    pq_source *source = &draft->param_kind;

    if (!pq_read_keys(reader, node, PQ_NAMES("apiVersion", "kind")))
        return;
    pq_read_require(reader, node, "apiVersion");
    pq_split_api_version(pq_read_text(reader, node, "apiVersion"), &source->group,
                         &source->version);
    source->kind = pq_load_name(reader, node, "kind");
    draft->policy.slot_names.items[PQ_SLOT_PARAMS] = PQ_STR("params");
}

static void load_validation(pq_draft *draft, const pq_value *node)
{
    pq_reader *reader = &draft->document->reader;
    pq_rule rule = {.action = PQ_DENY};

    if (!pq_read_keys(reader, node,
                      PQ_NAMES("expression", "message", "messageExpression", "reason")))
        return;
    rule.name = pq_str_format(reader->arena, "validation-%u", node->slot + 1);
    pq_read_require(reader, node, "expression");
    rule.expression = pq_load_expression(draft, node, "expression", PQ_BOOL);
    rule.message = pq_str_trim(pq_read_text(reader, node, "message"));
    if (!pq_is_text(pq_get(node, "messageExpression"), ""))
        rule.message_expression = pq_load_expression(draft, node, "messageExpression", PQ_STRING);
    if (pq_read_choice(reader, node, "reason",
                       PQ_NAMES("Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge"),
                       -1) >= 0)
        rule.reason = pq_read_text(reader, node, "reason");
    PQ_PUSH(reader->arena, draft->policy.rules, rule);
}

static void load_audit_annotation(pq_draft *draft, const pq_value *node)
{
    pq_reader *reader = &draft->document->reader;

    if (!pq_read_keys(reader, node, PQ_NAMES("key", "valueExpression")))
        return;
    pq_named_expression annotation = {pq_load_name(reader, node, "key")};
    pq_read_require(reader, node, "valueExpression");
    annotation.expression = pq_load_expression(draft, node, "valueExpression", PQ_ERROR);
    PQ_PUSH(reader->arena, draft->policy.audit_annotations, annotation);
}

void pq_load_validations(pq_draft *draft, const pq_value *spec)
{
    pq_reader *reader = &draft->document->reader;
    const pq_value *validations = pq_read_field(reader, spec, "validations", PQ_LIST);
    for (size_t i = 0; i < pq_count(validations); i++)
        load_validation(draft, pq_items(validations)[i]);
    const pq_value *annotations = pq_read_field(reader, spec, "auditAnnotations", PQ_LIST);
    for (size_t i = 0; i < pq_count(annotations); i++)
        load_audit_annotation(draft, pq_items(annotations)[i]);
    if (spec && pq_count(validations) + pq_count(annotations) == 0)
        pq_read_fail(reader, spec, "the policy has no validations or auditAnnotations; add one");
}

void pq_load_kubernetes_policy(pq_draft *draft)
{
    pq_reader *reader = &draft->document->reader;
    const pq_value *root = draft->document->root;

    pq_read_keys(reader, root, PQ_NAMES("apiVersion", "kind", "metadata", "spec", "status"));
    const pq_value *spec = pq_load_header(draft, &pq_vap_format);
    pq_read_keys(reader, spec,
                 PQ_NAMES("paramKind", "matchConstraints", "matchConditions", "variables",
                          "validations", "auditAnnotations", "failurePolicy"));
    load_param_kind(draft, pq_read_given(spec, "paramKind"));
    pq_load_conditions(draft, spec); /* first, because they may not read variables */
    pq_load_variables(draft, spec);
    pq_load_validations(draft, spec);
}

static void load_actions(pq_reader *reader, const pq_value *spec, pq_binding *binding)
{
    pq_read_require(reader, spec, "validationActions");
    const pq_value *list = pq_read_field(reader, spec, "validationActions", PQ_LIST);
    bool *const chosen[] = {&binding->denies, &binding->warns, &binding->audits};

    for (size_t i = 0; i < pq_count(list); i++) {
        int action =
            pq_read_one_of(reader, pq_items(list)[i], "action", PQ_NAMES("Deny", "Warn", "Audit"));
        if (action >= 0)
            *chosen[action] = true;
    }
    if (list && (pq_count(list) == 0 || (binding->denies && binding->warns)))
        pq_read_fail(reader, list, "write Deny or Warn, Audit, or Audit with one of those two");
}

static void load_param_ref(pq_reader *reader, const pq_value *node, pq_binding *binding)
{
    if (!pq_read_keys(reader, node,
                      PQ_NAMES("name", "namespace", "selector", "parameterNotFoundAction")))
        return;
    binding->has_param_ref = true;
    binding->param_name = pq_read_text(reader, node, "name");
    binding->param_namespace = pq_read_text(reader, node, "namespace");
    binding->param_selector = pq_load_selector(reader, node, "selector");
    binding->allows_missing_params =
        pq_read_choice(reader, node, "parameterNotFoundAction", PQ_NAMES("Deny", "Allow"), 0);
    if ((binding->param_name.len > 0) == (pq_read_given(node, "selector") != NULL))
        pq_read_fail(reader, node, "paramRef needs either a name or a selector");
}

/* Kubernetes accepts a binding before its policy, so this is no error. */
static void warn_of_no_policy(pq_reader *reader, const pq_value *name, const pq_drafts *drafts)
{
    pq_arena *scratch = reader->diag->arena;
    pq_strs names = pq_draft_names(scratch, drafts);
    pq_str nearest = pq_str_nearest(name->string, names.items, names.count);

    pq_diag_warn(reader->diag, pq_location_of(reader->file, name),
                 "this binding does nothing: no ValidatingAdmissionPolicy is named %s%s",
                 pq_str_quote(scratch, name->string),
                 nearest.len ? pq_str_format(scratch, "; did you mean \"%s\"?", nearest.ptr).ptr
                             : "");
}

void pq_load_binding(pq_policy_document *document, const pq_drafts *drafts)
{
    pq_reader *reader = &document->reader;
    pq_binding binding = {.name = pq_load_object_name(document)};

    pq_read_keys(reader, document->root, PQ_NAMES("apiVersion", "kind", "metadata", "spec"));
    pq_read_require(reader, document->root, "spec");
    const pq_value *spec = pq_read_given(document->root, "spec");
    pq_read_keys(reader, spec,
                 PQ_NAMES("policyName", "validationActions", "paramRef", "matchResources"));
    load_actions(reader, spec, &binding);
    load_param_ref(reader, pq_read_given(spec, "paramRef"), &binding);
    pq_load_match(reader, pq_read_given(spec, "matchResources"), 0, &binding.match);

    pq_str name = pq_load_name(reader, spec, "policyName");
    if (name.len == 0)
        return;
    pq_draft *draft = pq_draft_named(drafts, name);
    if (!draft) {
        warn_of_no_policy(reader, pq_get(spec, "policyName"), drafts);
    } else if (!draft->policy.format->has_bindings) {
        pq_read_fail(reader, pq_get(spec, "policyName"),
                     "%s is a %s%s, which needs no binding; tune it with Settings", name.ptr,
                     draft->policy.format == &pq_own_format ? "pratique " : "",
                     draft->policy.format->kind);
    } else {
        binding.has_param_ref &= draft->param_kind.kind.len > 0;
        PQ_PUSH(reader->arena, draft->policy.bindings, binding);
    }
}
