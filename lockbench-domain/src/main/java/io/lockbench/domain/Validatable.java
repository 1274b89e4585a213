package io.lockbench.domain;

/**
 * Settings with validation rules. Validation runs when a scenario or request is parsed, not in the constructor, so that
 * a stored run remains readable after a rule changes.
 */
public interface Validatable {
    /** Throws {@link InvalidSettingException} for a value that fails validation. */
    void validateSettings();
}
