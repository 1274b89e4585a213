/** Renders a result as JSON, CSV, Markdown, HTML, JUnit XML and terminal text. Every report is a function of the result alone. */
@NullMarked
package io.lockbench.adapters.report;

import org.jspecify.annotations.NullMarked;
