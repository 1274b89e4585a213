package io.lockbench.domain;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Lets a scenario give a scalar instead of the record: the scalar is the value of this component. Such a record is one setting, so an override replaces all of its components. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Shorthand {}
