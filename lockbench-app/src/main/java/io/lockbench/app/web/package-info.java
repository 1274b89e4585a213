/** The Spring Boot app. A run's child instances serve only shops; {@code serve} adds runs, metrics and OpenAPI. */
@NullMarked
package io.lockbench.app.web;

import org.jspecify.annotations.NullMarked;
