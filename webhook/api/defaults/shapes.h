/* The shapes that the files of this folder share. */
#pragma once

#include "api/defaults/shape.h"

/* Stands in for the one that the API server draws at random. */
#define PQ_STAND_IN_UID "00000000-0000-0000-0000-000000000000"

/* pod_spec.c */
extern const pq_shape pq_pod_spec_shape, pq_pod_template_shape, pq_claim_spec_shape;

/* pod.c */
extern const pq_shape pq_pod_shape;

/* workloads.c */
extern const pq_shape pq_deployment_shape, pq_replica_set_shape, pq_daemon_set_shape;
extern const pq_shape pq_stateful_set_shape, pq_replication_controller_shape;
extern const pq_shape pq_job_shape, pq_cron_job_shape;

/* network.c */
extern const pq_shape pq_service_shape, pq_ingress_shape, pq_network_policy_shape;
