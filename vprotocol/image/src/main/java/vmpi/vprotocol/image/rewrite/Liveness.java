package vmpi.vprotocol.image.rewrite;

import java.util.BitSet;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Which of a method's variables hold a reference that may still be loaded. */
final class Liveness {
    private final Code code;
    private final BitSet[] live;

    Liveness(Code code) {
        this.code = code;
        this.live = new BitSet[code.instructions.size() + 1];
        for (int site = 0; site < live.length; site++) {
            live[site] = new BitSet();
        }
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int site = code.instructions.size() - 1; site >= 0; site--) {
                BitSet now = compute(site);
                changed |= !now.equals(live[site]);
                live[site] = now;
            }
        }
    }

    BitSet before(int site) {
        return (BitSet) live[site].clone();
    }

    private BitSet compute(int site) {
        AbstractInsnNode instruction = code.instructions.get(site);
        BitSet needed = fallsThrough(instruction.getOpcode()) ? before(site + 1) : new BitSet();
        for (LabelNode target : Code.targetsOf(instruction)) {
            needed.or(live[code.siteOf(target)]);
        }
        if (instruction instanceof VarInsnNode variable) {
            needed.set(variable.var, instruction.getOpcode() == Opcodes.ALOAD);
        }
        for (TryCatchBlockNode block : code.method.tryCatchBlocks) {
            if (code.siteOf(block.start) <= site && site < code.siteOf(block.end)) {
                needed.or(live[code.siteOf(block.handler)]);
            }
        }
        return needed;
    }

    private static boolean fallsThrough(int opcode) {
        return opcode != Opcodes.ATHROW && (opcode < Opcodes.GOTO || opcode > Opcodes.RETURN);
    }
}
