package io.tutti.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.Grid;
import org.junit.jupiter.api.Test;

class ArrayLayoutTest {
    @Test
    void blocksAreBalancedAndKnowTheirOwners() {
        for (int ranks = 1; ranks < 10; ranks++) {
            for (int cells : new int[] {0, 1, 5, 9, 10, 100, Integer.MAX_VALUE}) {
                ArrayLayout layout = ArrayLayout.of(Grid.of(ranks), cells);
                int next = 0;
                for (int rank = 0; rank < Math.min(ranks, cells); rank++) {
                    Box block = layout.blockOf(rank);
                    assertThat(block.start(0)).isEqualTo(next);
                    assertThat(block.length(0) - cells / ranks).isBetween(0, 1);
                    next = block.end(0);
                    assertThat(new int[] {layout.ownerOf(block.start(0)), layout.ownerOf(next - 1)})
                            .containsOnly(rank);
                }
                assertThat(next).isEqualTo(cells);
                assertThat(layout.blockOf(Math.min(ranks, cells)).isEmpty()).isTrue();
            }
        }
    }

    @Test
    void indicesWrapOnlyWhereTheGridIsPeriodic() {
        ArrayLayout layout = ArrayLayout.of(Grid.of(2, 3).periodicIn(1), 4, 9);
        assertThat(layout.ownerOf(3, -1)).isEqualTo(5);
        assertThat(layout.blockOf(5)).hasToString("[2, 4) x [6, 9)");
        assertThatThrownBy(() -> layout.ownerOf(-1, 3)).hasMessage("[-1, 3] is not within the shape [4, 9]");
    }

    @Test
    void impossibleLayoutsAreRefused() {
        Grid grid = Grid.of(2, 2);
        assertThatThrownBy(() -> ArrayLayout.of(grid, 4)).hasMessageContaining("needs a grid of 1 dimensions");
        assertThatThrownBy(() -> ArrayLayout.of(grid, 4, -1)).hasMessageContaining("[4, -1]");
        assertThatThrownBy(() -> ArrayLayout.of(Grid.of())).hasMessageContaining("1 to 32 dimensions");
        ArrayLayout layout = ArrayLayout.of(grid, 4, 4);
        assertThatThrownBy(() -> layout.withGhosts(Stencil.BOX, 1, 1, 1)).hasMessageContaining("not 3");
        assertThatThrownBy(() -> layout.withGhosts(Stencil.BOX, -1)).hasMessageContaining("width -1");
    }
}
