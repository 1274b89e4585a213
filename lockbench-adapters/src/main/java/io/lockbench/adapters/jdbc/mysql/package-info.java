/** The dialect of MySQL and MariaDB, and the administration of their accounts. */
@NullMarked
package io.lockbench.adapters.jdbc.mysql;

import org.jspecify.annotations.NullMarked;
