/** The entities, the HTTP API and the simulated dependencies. */
@NullMarked
package com.example.shop;

import org.jspecify.annotations.NullMarked;
