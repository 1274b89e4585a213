/** One class for each recommended strategy. {@code lockbench show STRATEGY} prints these files. */
@NullMarked
package com.example.shop.recipes;

import org.jspecify.annotations.NullMarked;
