package io.lockbench.domain.activity;

import java.util.List;

/**
 * One sample of a server.
 *
 * @param sessions the target's sessions
 * @param foreignBlockers the other sessions that block them, directly or not, such as a migration's
 */
public record ServerSample(List<SessionSample> sessions, List<SessionSample> foreignBlockers) {}
